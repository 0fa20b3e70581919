package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/rogpeppe/go-internal/testscript"

	"git-receipts/internal/gittest"
)

// TestCIRecipes runs the shipped recipes' own scripts. A journey also has:
//
//	team                     in $WORK/repo, follow the set-up of docs/teams.md
//	console N                type that page's Nth session on the server
//	checkout REPO REF        enter a new shallow, detached checkout, as CI makes
//	action KEY=VALUE...      run action.yml; a KEY is one of its ${{ expressions }}
//	gitlab JOB NAME=VALUE... run a job of the GitLab recipe with these variables
func TestCIRecipes(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("../..")
	gittest.Must(t, err)
	params := journeys("testdata/ci", "ROOT="+root)
	params.Cmds["team"] = scriptTeam
	params.Cmds["console"] = scriptConsole
	params.Cmds["checkout"] = scriptCheckout
	params.Cmds["action"] = scriptAction
	params.Cmds["gitlab"] = scriptGitLab
	testscript.Run(t, params)
}

// scriptTeam's check adds a line to $WORK/runs, and fails if the file "broken" exists.
func scriptTeam(ts *testscript.TestScript, _ bool, _ []string) {
	scriptProject(ts, false, nil)
	scriptWrite(ts, false, []string{"Makefile", "test:", "\techo ran >>$$WORK/runs", "\ttest ! -e broken", "lint:"})
	ts.Check(os.Mkdir(ts.Getenv("HOME")+"/.ssh", 0o700))
	ts.Check(ts.Exec("sh", "-exc", strings.Join(examples(ts, "docs/teams.md", "sh"), "")))
}

func scriptConsole(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[0])
	ts.Check(err)
	ts.Check(ts.Exec("sh", "-exc", strings.ReplaceAll(examples(ts, "docs/teams.md", "console")[n], "$ ", "")))
}

func scriptCheckout(ts *testscript.TestScript, _ bool, args []string) {
	dir, err := os.MkdirTemp(ts.Getenv("WORK"), "checkout-")
	ts.Check(err)
	ts.Check(ts.Chdir(dir))
	ts.Check(ts.Exec("sh", "-ec", `git init -q; git remote add origin "file://$1"; git fetch -q --depth=1 origin "$2"; git checkout -q FETCH_HEAD`, "sh", args[0], args[1]))
}

// runJob runs a script as a runner would: with no user's git settings.
func runJob(ts *testscript.TestScript, env []string, script string) error {
	return ts.Exec("env", slices.Concat([]string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "CI=true"}, env, []string{"bash", "-eo", "pipefail", "-c", script})...)
}

func wantOutcome(ts *testscript.TestScript, failure bool, err error) {
	if failure != (err != nil) {
		ts.Fatalf("the job ended with error %v; want failure %v", err, failure)
	}
}

func scriptAction(ts *testscript.TestScript, failure bool, args []string) {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	work := ts.Getenv("WORK")
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(ts.Getenv("ROOT")+"/action.yml")), &action))
	context := map[string]string{"github.event.repository.default_branch": "main"}
	expand := func(value string) string {
		return regexp.MustCompile(`\$\{\{.*?\}\}`).ReplaceAllStringFunc(value, func(e string) string { return context[strings.Trim(e, "${} ")] })
	}
	for name, input := range action.Inputs {
		context["inputs."+name] = expand(input.Default)
	}
	for _, arg := range args {
		key, value, _ := strings.Cut(arg, "=")
		context[key] = value
	}
	var err error
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			ts.Fatalf("an expression is pasted into a script: %s", step.Run)
		}
		env := []string{
			"GITHUB_ACTIONS=true", "GITHUB_ACTION_PATH=" + ts.Getenv("ROOT"), "RUNNER_TEMP=" + ts.Getenv("TMPDIR"),
			"GITHUB_SERVER_URL=file://" + work, "GITHUB_REPOSITORY=origin.git",
			"GITHUB_OUTPUT=" + work + "/outputs", "GITHUB_STEP_SUMMARY=" + work + "/summary",
		}
		for name, value := range step.Env {
			env = append(env, name+"="+expand(value))
		}
		if err = runJob(ts, env, step.Run); err != nil {
			break
		}
	}
	wantOutcome(ts, failure, err)
}

func scriptGitLab(ts *testscript.TestScript, failure bool, args []string) {
	var jobs map[string]struct {
		Extends string
		Before  []string `yaml:"before_script"`
		Script  []string
	}
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(ts.Getenv("ROOT")+"/docs/recipes/gitlab-ci.yml")), &jobs))
	job, ok := jobs[args[0]]
	if !ok {
		ts.Fatalf("the recipe has no job %s", args[0])
	}
	wantOutcome(ts, failure, runJob(ts, args[1:], strings.Join(slices.Concat(jobs[job.Extends].Before, job.Script), "\n")))
}
