package claims

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"git-receipts/claims/extract"
	"git-receipts/internal/gittest"
)

func TestStop(t *testing.T) {
	scenes(t, map[string]func(*scene){
		"blocks once, with the evidence": func(s *scene) {
			id := s.change("fix")
			first := s.stop("I committed the fix and pushed it to main.", true)
			s.mentions(first.Reason, "false: push main", id)
			s.mentions(first.Summary, "2 claims checked: 1 verified, 1 false")
			second := AtStop(s.Context(), Stop{Message: pushedToMain, Dir: s.Dir, Blocked: true})
			if second.Block || second.Reason != "" || second.Summary == "" {
				s.Errorf("second stop: %+v", second)
			}
		},
		"reads the message from the transcript": func(s *scene) {
			s.change("fix")
			s.say(pushedToMain)
			s.stop("", true)
		},
		"silent with nothing to check": func(s *scene) {
			for _, message := range []string{"Here is how it works.", "I created `NOTES.md`.", strings.Repeat("Pushed to `x`. ", extract.MaxMessage/8)} {
				if outcome := s.stop(message, false); outcome.Summary != "" {
					s.Errorf("said %q", outcome.Summary)
				}
			}
		},
		"an unusable transcript is no evidence": func(s *scene) {
			s.Write("docs/index.md", "x")
			s.transcript = s.Path("docs/index.md")
			s.mentions(s.stop("I created `docs/API.md`.", false).Summary, "unverified")
		},
		"a session that only read": func(s *scene) {
			s.Write("a.txt", "another session's edit")
			s.read()
			s.run("git status; git diff | head; grep -rn first . 2>/dev/null")
			s.stop(testsPass, false)
			s.run("echo x > b.txt")
			s.stop(testsPass, true)
		},
		"files posing as a repository run nothing": func(s *scene) {
			s.Git("init", "-q", "--bare", "vendor")
			for key, value := range map[string]string{
				"core.bare": "false", "core.worktree": s.Path("vendor"),
				"remote.origin.url": s.origin.Dir, "remote.origin.uploadpack": "touch " + s.Path("ran") + " #",
			} {
				s.Git("config", "--file", "vendor/config", key, value)
			}
			s.pretend("git -C vendor push", "", 1)
			s.stop(pushedToMain, false)
			if _, err := os.Stat(s.Path("ran")); err == nil {
				s.Error("a program named in the repository's files was run")
			}
		},
		"secrets are masked": func(s *scene) {
			url := strings.Replace(s.serve(pages{}), "//", "//ann:hunter2secret@", 1)
			outcome := s.stop("Deployed to "+url, true)
			logged, err := os.ReadFile(DefaultLog().Path)
			gittest.Must(s, err)
			if all := outcome.Reason + outcome.Summary + string(logged); strings.Contains(all, "hunter2") {
				s.Error(all)
			}
		},
		"one deadline for all": func(s *scene) {
			ctx, cancel := context.WithCancel(s.Context())
			url := s.serve(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				cancel()
				<-r.Context().Done()
			}))
			outcome := AtStop(ctx, Stop{Message: "Deployed to " + url, Dir: s.Dir})
			s.mentions(outcome.Summary, "unverified", "time ran out")
		},
		"verifiers run together": func(s *scene) {
			meet := make(chan bool)
			url := s.serve(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				select { // answers only once both requests are in
				case meet <- true:
				case <-meet:
				case <-r.Context().Done():
				}
			}))
			s.mentions(s.stop(fmt.Sprintf("Deployed to %s/a. Deployed to %[1]s/b.", url), false).Summary, "2 verified")
		},
	})
}

func TestStopWithNoClaimStartsNoGit(t *testing.T) {
	s := newScene(t)
	s.run("git push")
	s.say("Here is how it works.")
	trace := s.Path("trace")
	t.Setenv("GIT_TRACE", trace)
	s.stop("", false)
	if _, err := os.Stat(trace); err == nil {
		t.Error("git was started")
	}
	s.stop(pushedToMain, false)
	if _, err := os.Stat(trace); err != nil {
		t.Error("the trace does not show git starting")
	}
}
