package claims

import (
	"testing"

	"git-receipts/internal/checks"
	"git-receipts/internal/config"
	"git-receipts/internal/gittest"
)

// require commits a config file.
func (s *scene) require(toml string) {
	s.Write(config.FileName, toml)
	s.Commit("require checks")
}

// prove has the agent run a check's exact command, as its hooks would see it.
func (s *scene) prove(command string, exit int) {
	gittest.Must(s, checks.Begin(checks.Call{Key: s.Dir, Command: command, Dir: s.Dir}))
	gittest.Must(s, checks.End(s.Dir, &exit, ""))
	s.pretend(command, "", exit)
}

func TestReceipts(t *testing.T) {
	scenes(t, map[string]func(*scene){
		"they outrank what the agent ran": func(s *scene) {
			s.require("[checks.test]\nrun = 'sh all.sh'\n")
			s.pretend("pytest tests/test_a.py", "1 passed", 0)
			s.mentions(s.stop(testsPass, true).Reason, "nothing that shows", `"test"`, "git receipts run")
			s.prove("sh all.sh", 0)
			s.expect(testsPass, Verified, "receipt")
			s.Write("a.txt", "changed by no tool that we know")
			s.expect(testsPass, Unverified)
			s.prove("sh all.sh", 3)
			s.mentions(s.stop(testsPass, true).Reason, "contradicts", "exit code 3", "receipt")
		},
		"a session that only read is not blocked for another's failure": func(s *scene) {
			s.require("[checks.test]\nrun = 'sh all.sh'\n")
			s.prove("sh all.sh", 1)
			s.transcript = ""
			s.read()
			s.mentions(s.stop(testsPass, false).Summary, "1 false")
		},
		"one check that runs several suites": func(s *scene) {
			s.require("[checks.test]\nrun = 'make lint test'\n")
			s.prove("make lint test", 0)
			s.expect("Lint passes.", Verified)
			s.prove("make lint test", 2)
			s.expect("Lint passes.", Unverified)
		},
		"a check of no known suite": func(s *scene) {
			s.require("[checks.all]\nrun = 'sh all.sh'\n")
			s.prove("sh all.sh", 1)
			s.expect(testsPass, False)
			s.require("[checks.all]\nrun = 'sh all.sh'\n[checks.unit]\nrun = 'pytest'\n")
			s.prove("pytest", 0)
			s.prove("sh all.sh", 1)
			s.expect(testsPass, Unverified, `"all"`)
		},
		"with only a linter configured, the agent's run decides": func(s *scene) {
			s.require("[checks.style]\nrun = 'ruff check .'\n")
			s.pretend("pytest", "", 0)
			s.expect(testsPass, Verified, "`pytest` passed")
			s.expect("Lint passes.", Unverified, `"style"`)
		},
		"in the repository that the session changed": func(s *scene) {
			s.require("[checks.test]\nrun = 'sh all.sh'\n")
			s.edit("a.txt", "more")
			s.prove("sh all.sh", 1)
			s.dir = newScene(s.T).Dir
			s.expect(testsPass, False)
		},
	})
}
