package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// The worlds, in order.
const (
	small = iota
	medium
	large
)

// timings holds each job's median in milliseconds, in each world.
type timings map[string][3]float64

// A slow job stops after minRounds, once it has used its budget.
const (
	minRounds = 3
	budget    = 3 * time.Second
)

func measureAll(worlds []*world, jobs []job, rounds int) timings {
	log.Print("measuring")
	times := timings{}
	for _, s := range []*stage{clean, edited, writing, pushing} {
		staged := slices.DeleteFunc(slices.Clone(jobs), func(j job) bool { return j.stage != s })
		for _, w := range worlds {
			w.run(s.enter)
		}
		for name, medians := range measure(worlds, staged, rounds) {
			times[name] = medians
		}
		for _, w := range worlds {
			w.run(s.leave)
		}
	}
	return times
}

func measure(worlds []*world, jobs []job, rounds int) timings {
	type series struct {
		runs  []time.Duration
		spent time.Duration
	}
	all := make([][3]series, len(jobs))
	for round := range rounds {
		for j, job := range jobs {
			for i, w := range worlds {
				if s := &all[j][i]; round < minRounds || s.spent < budget {
					start := time.Now()
					if job.each == "" && (round == 0 || s.runs[0] < 20*time.Millisecond) {
						job.time(w) // a quick command is timed warm, whatever ran before it
					}
					s.runs, s.spent = append(s.runs, job.time(w)), s.spent+time.Since(start)
				}
			}
		}
	}
	times := timings{}
	for j, job := range jobs {
		var medians [3]float64
		for i, s := range all[j] {
			slices.Sort(s.runs)
			medians[i] = s.runs[len(s.runs)/2].Seconds() * 1000
		}
		times[job.name] = medians
	}
	return times
}

// command prepares the job, with wrapper's words before its own.
func (j job) command(w *world, wrapper ...string) (cmd *exec.Cmd, done func()) {
	if j.each != "" {
		w.run(j.each)
	}
	args := slices.Concat(wrapper, j.args)
	cmd = w.command(args[0], args[1:]...)
	if j.input == nil {
		return cmd, func() {}
	}
	check(os.WriteFile(w.path("input"), []byte(j.input(w)), 0o600))
	input := must(os.Open(w.path("input")))
	cmd.Stdin = input
	return cmd, func() { check(input.Close()) }
}

func (j job) time(w *world) time.Duration {
	cmd, done := j.command(w)
	defer done()
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Panicf("%s, in %s: %v", j.name, w.dir, err)
	}
	return time.Since(start)
}

// peakMB measures through a new, small bench process, because a child's peak
// starts from that of its parent.
func (j job) peakMB(w *world) float64 {
	cmd, done := j.command(w, must(os.Executable()), "-peak")
	defer done()
	return must(strconv.ParseFloat(strings.TrimSpace(string(must(cmd.Output()))), 64))
}

func printPeak(args []string) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin = os.Stdin
	check(cmd.Run())
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	unit := 1e3 // Linux counts in kilobytes
	if runtime.GOOS == "darwin" {
		unit = 1e6
	}
	fmt.Println(float64(usage.Maxrss) / unit)
}
