// Command bench times whole git-receipts processes beside git and an empty Go
// program, on three sizes of repository, and prints the ratios from that one run.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"text/tabwriter"

	"git-receipts/internal/gittest"
)

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 41, "times to run each quick command")
	scale := flag.Int("scale", 100_000, "files and notes in the large repository")
	keep := flag.String("dir", "", "build the repositories here and keep them, for profiling")
	peak := flag.Bool("peak", false, "run the arguments and print their peak memory; used by bench itself")
	flag.Parse()
	if *peak {
		printPeak(flag.Args())
		return
	}
	if flag.NArg() != 1 {
		log.Fatal("usage: bench [flags] PATH/TO/git-receipts")
	}
	dir := *keep
	if dir == "" {
		dir = must(os.MkdirTemp("", "git-receipts-bench-"))
		defer os.RemoveAll(dir)
	}
	check(os.MkdirAll(dir, 0o777))
	empty := buildEmptyProgram(dir)
	check(os.Setenv("PATH", filepath.Dir(must(filepath.Abs(flag.Arg(0))))+":"+os.Getenv("PATH")))
	check(gittest.Isolate(dir))

	worlds := []*world{newWorld(dir, 0), newWorld(dir, *scale/10), newWorld(dir, *scale)}
	times := measureAll(worlds, jobs(empty), *rounds)
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "%s/%s, %d cores, %s, %s\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), worlds[0].run("git version"), worlds[0].run("git-receipts version"))
	fmt.Fprintf(out, "Median in ms\tsmall\t%d files\t%d files\n", worlds[1].size, worlds[2].size)
	for _, job := range jobs(empty) {
		t := times[job.name]
		fmt.Fprintf(out, "%s\t%.1f\t%.1f\t%.1f\n", job.name, t[small], t[medium], t[large])
	}
	fmt.Fprintf(out, "\nMeasure\tresult\ttarget\t\n")
	for _, t := range targets(times, worlds) {
		fmt.Fprintln(out, strings.Join(t.cells(), "\t"))
	}
	check(out.Flush())
}

// check panics, so that the repositories are still removed.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
