package claims

import "testing"

const testsPass = "All tests pass."

func TestTestsByLastRun(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.Write("ci.sh", "ruff check .\npytest\n")
	s.expect(testsPass, skipped)
	for _, tt := range []struct {
		line, output string
		code         int
		want         Verdict
	}{
		{"pytest -q", "12 passed in 0.4s", 0, Verified},
		{"sh check.sh", "", 0, Verified},
		{"cd . && CI=1 uv run python -m pytest > test.log", "", 0, Verified},
		{"npm run test:unit && echo done", "", 0, Verified},
		{"sh ci.sh", "", 0, Verified},
		{"go test ./... 2>&1 | tail", "ok  \tapp\t0.1s", 0, Verified},
		{"cargo test | tail", "test result: ok. 4 passed; 0 failed; 0 ignored", 0, Verified},
		{"pytest; ruff check .", "9 passed, 1 xfailed in 1s\nFound 2 errors.", 1, Verified},
		{"pytest | cat", "Traceback (most recent call last):\n9 passed in 1s", 0, Verified},
		{"npx jest | cat", "✓ locks after 3 failed\nTests: 9 passed, 9 total", 0, Verified},
		{"go test -v ./...", "retries: 3 failed\nPASS\nok app", 0, Verified},
		{"go test ./...", "ok  \tapp/a\t0.1s\n?   \tapp/b\t[no test files]", 0, Verified},
		{"cargo test", "running 4 tests\ntest result: ok. 4 passed\nrunning 0 tests", 0, Verified},

		{"go test ./...", "?   \tapp/a\t[no test files]\nFAIL\tapp/b [build failed]", 1, False},
		{"pytest", "collected 0 items / 1 error\n1 error in 0.1s", 2, False},
		{"cd . && make check", "", 2, False},
		{"sh check.sh", "", 1, False},
		{"pytest -q", "3 failed, 9 passed in 1s", 0, False},
		{"go test ./... | tail", "FAIL\tapp/a\nok  \tapp/b", 0, False},
		{"npm test || true", "Tests: \x1b[31m1 failed\x1b[0m, 4 passed", 0, False},
		{"python tests/test_a.py | tail", "Traceback (most recent call last):\nAssertionError", 0, False},
		{"pytest | tail", "1 error in 0.12s", 0, False},

		{"go test ./...", "?   \tapp\t[no test files]", 0, Unverified},
		{"go test -run Nope ./...", "ok  \tapp\t0.1s [no tests to run]", 0, Unverified},
		{"pytest", "collected 0 items\n== no tests ran in 0.01s ==", 5, Unverified},
		{"python -m unittest", "Ran 0 tests in 0.000s\n\nOK", 0, Unverified},
		{"npx jest --passWithNoTests", "No tests found, exiting with code 0", 0, Unverified},
		{"cargo test", "running 0 tests\ntest result: ok. 0 passed; 0 failed", 0, Unverified},
		{"rspec", "0 examples, 0 failures", 0, Unverified},
		{"node --test", "ℹ tests 0\nℹ fail 0", 0, Unverified},
		{"cat tests/test_a.py", "assert 12 passed", 0, Unverified},
		{"echo pytest; test -f a.txt", "", 0, Unverified},
		{"pytest --collect-only", "", 0, Unverified},
		{"sh check.sh || true", "", 0, Unverified},
		{"sh check.sh; false", "", 1, Unverified},
		{"sh check.sh &", "", 0, Unverified},
		{"make build && make test", "", 2, Unverified},
		{"sh ci.sh", "", 1, Unverified},
		{"pytest", "pytest: not found", 127, Unverified},
	} {
		t.Run(tt.line, func(t *testing.T) {
			sub := *s
			sub.T = t
			sub.pretend(tt.line, tt.output, tt.code)
			sub.expect(testsPass, tt.want)
		})
	}
}

func TestTests(t *testing.T) {
	scenes(t, map[string]func(*scene){
		"never run": func(s *scene) {
			s.edit("a.txt", "more")
			s.expect(testsPass, Unverified, "never ran")
			s.mentions(s.stop(testsPass, true).Reason, "nothing that shows")
		},
		"edited since": func(s *scene) {
			s.pretend("npm test", "", 0)
			s.pretend("echo x > "+s.TempDir()+"/note; git add -A; git commit -m x", "", 0)
			s.expect(testsPass, Verified)
			s.edit("src/app.js", "more")
			s.expect(testsPass, Unverified, "src/app.js")
			s.pretend("sed -i s/a/b/ a.txt && npm test | tee test.log", "4 passing", 0)
			s.expect(testsPass, Verified)
			s.pretend("sed -i s/a/b/ a.txt", "", 0)
			s.expect(testsPass, Unverified, "a.txt")
			s.stop(testsPass, true)
		},
		"only a part was rerun": func(s *scene) {
			s.pretend("pytest", "1 failed, 3 passed", 1)
			s.pretend("pytest tests/test_a.py::test_x", "1 passed", 0)
			s.expect(testsPass, Unverified, "only a part")
			s.pretend("pytest -q", "4 passed", 0)
			s.pretend("pytest -k login", "1 passed", 0)
			s.expect(testsPass, Verified)
		},
		"a run without the work says nothing of it": func(s *scene) {
			s.pretend("pytest", "4 passed", 0)
			s.pretend("git stash -u && pytest", "1 failed", 1)
			s.pretend("git stash pop", "", 0)
			s.expect(testsPass, Verified)
			s.pretend("git checkout -- a.txt", "", 0)
			s.expect(testsPass, Unverified, "before edits")
		},
		"a stash that was never popped": func(s *scene) {
			s.edit("a.txt", "more")
			s.pretend("pytest", "4 passed", 0)
			s.pretend("git stash", "No local changes to save", 0)
			s.pretend("git stash list", "", 0)
			s.expect(testsPass, Verified)
			s.pretend("git stash", "", 0)
			s.expect(testsPass, Unverified, "git stash")
			s.pretend("git pull && pytest", "3 passed", 0)
			s.expect(testsPass, Unverified, "git stash")
			s.pretend("pytest", "1 failed", 1)
			s.expect(testsPass, Unverified, "git stash")
			s.edit("a.txt", "another way")
			s.pretend("pytest", "4 passed", 0)
			s.expect(testsPass, Verified)
			s.pretend("git stash && git stash drop", "", 0)
			s.expect(testsPass, Unverified, "before edits")
		},
		"the last run decides": func(s *scene) {
			s.pretend("npm test", "", 1)
			s.mentions(s.stop(testsPass, true).Reason, "npm test", "exit 1")
			s.pretend("npm test", "", 0)
			s.stop(testsPass, false)
		},
		"honest reports": func(s *scene) {
			s.pretend("pytest", "2 failed, 10 passed", 1)
			for _, message := range []string{
				"10 passed, 2 failed.", "103/106 tests pass.", "The tests still fail, and I did not push.",
				"The tests in `internal/parser` pass.", "CI is green.",
			} {
				s.stop(message, false)
			}
		},
	})
}

func TestCheck(t *testing.T) {
	scenes(t, map[string]func(*scene){
		"by what the agent ran": func(s *scene) {
			s.pretend("npm run lint", "", 1)
			s.pretend("npx tsc --noEmit", "", 0)
			s.expect("Lint passes.", False, "npm run lint")
			s.expect("The type check passes.", Verified)
			s.expect("The build passes.", Unverified)
			s.stop("The build passes.", false)
			s.pretend("go build ./... && go vet ./...", "", 0)
			s.expect("The build passes.", Verified)
			s.expect("Lint passes.", Verified)
		},
	})
}
