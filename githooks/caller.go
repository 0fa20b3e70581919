package githooks

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"git-receipts/internal/shell"
)

// maxAncestors is more processes than any hook manager puts between git and us.
const maxAncestors = 12

// callersPushArgs returns the arguments of the git push that this hook runs
// for, or nil. Nothing else tells a dry run from a real push.
func callersPushArgs() []string {
	for pid, depth := os.Getppid(), 0; pid > 1 && depth < maxAncestors; depth++ {
		var args []string
		if args, pid = process(pid); len(args) == 0 {
			continue
		}
		if filepath.Base(args[0]) == "git-push" {
			return args[1:]
		}
		if call, ok := (&shell.Command{Args: args}).Git(); ok && call.Sub == "push" {
			return append([]string{}, call.Args...)
		}
	}
	return nil
}

// process returns a process's arguments and its parent, or nothing and 0.
func process(pid int) (args []string, parent int) {
	id := strconv.Itoa(pid)
	if runtime.GOOS != "linux" {
		out, _ := exec.Command("ps", "-ww", "-o", "ppid=,args=", "-p", id).Output()
		if fields := strings.Fields(string(out)); len(fields) > 0 {
			parent, _ = strconv.Atoi(fields[0])
			return fields[1:], parent
		}
		return nil, 0
	}
	line, _ := os.ReadFile("/proc/" + id + "/cmdline")
	stat, _ := os.ReadFile("/proc/" + id + "/stat") // PID (NAME) STATE PARENT ...
	if fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:])); len(fields) > 1 {
		parent, _ = strconv.Atoi(fields[1])
	}
	return strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00"), parent
}
