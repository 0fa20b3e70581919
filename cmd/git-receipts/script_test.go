package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-receipts/internal/gittest"
)

// isolated runs the tests in a temporary HOME.
type isolated struct{ *testing.M }

func (m isolated) Run() int { return gittest.Run(m.M) }

// TestMain puts this program on PATH as git-receipts.
func TestMain(m *testing.M) {
	testscript.Main(isolated{m}, map[string]func(){"git-receipts": main})
}

func TestJourneys(t *testing.T) {
	t.Parallel()
	testscript.Run(t, journeys("testdata/script"))
}

// TestJourneysOnSHA256 is also on git's plumbing, which alone can serve it.
func TestJourneysOnSHA256(t *testing.T) {
	t.Parallel()
	params := journeys("", "GIT_DEFAULT_HASH=sha256")
	for _, name := range []string{"main-job", "no-false-pass", "pushed-refs", "travel", "reuse", "signed", "server", "bad-input", "damaged-notes"} {
		params.Files = append(params.Files, "testdata/script/"+name+".txtar")
	}
	testscript.Run(t, params)
}

// journeys returns the settings for a folder of scripts. Besides testscript's
// own commands, a script has:
//
//	exits CODE PROGRAM ARG...   run a program that must exit with CODE
//	capture NAME PROGRAM ARG... run a program and keep its output in $NAME
//	write FILE LINE...          write the lines to a file, making its folder
//	project [COMMAND]           enter $WORK/repo, a new repository with a bare origin
//	                            in $WORK/origin.git; commit its files; and, given a
//	                            COMMAND, make that the check and install the hook
func journeys(dir string, env ...string) testscript.Params {
	return testscript.Params{
		Dir: dir,
		Setup: func(e *testscript.Env) error {
			home := filepath.Join(e.WorkDir, ".home")
			e.Vars = append(append(e.Vars, "HOME="+home, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(e.WorkDir)), env...)
			return errors.Join(os.Mkdir(home, 0o700), os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gittest.GlobalConfig), 0o600))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": scriptExits, "capture": scriptCapture, "write": scriptWrite, "project": scriptProject,
		},
	}
}

func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func scriptCapture(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec(args[1], args[2:]...))
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

func scriptWrite(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	ts.Check(os.WriteFile(path, []byte(strings.Join(args[1:], "\n")+"\n"), 0o666))
}

func scriptProject(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	git := func(args ...string) { ts.Check(ts.Exec("git", args...)) }
	git("init", "-q", "--bare", work+"/origin.git")
	git("init", "-q", work+"/repo")
	ts.Check(ts.Chdir(work + "/repo"))
	git("remote", "add", "origin", work+"/origin.git")
	if len(args) > 0 {
		git("receipts", "check", args[0])
		git("receipts", "install", "git")
	}
	git("add", "-A")
	git("commit", "-q", "--allow-empty", "-m", "first")
}
