package claims

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"git-receipts/internal/gittest"
)

const pushedToMain = "Pushed the fix to main."

// overtake puts someone else's commit on origin's main.
func (s *scene) overtake() {
	other := s.origin.Clone()
	other.Write("theirs.txt", other.Git("rev-parse", "HEAD"))
	other.Commit("theirs")
	other.Git("push", "-q")
}

func TestPush(t *testing.T) {
	scenes(t, map[string]func(*scene){
		"the tip is the commit": func(s *scene) {
			id := s.change("fix")
			s.expect(pushedToMain, False, "origin/main", id, "1 commit ahead")
			s.Git("push", "-q")
			s.Write("untracked.txt", "x")
			s.expect(pushedToMain, Verified, id)
			s.Write("a.txt", "more")
			s.expect(pushedToMain, Unverified, "not committed")
		},
		"the tip contains it, and fetching moves no ref": func(s *scene) {
			s.change("fix")
			s.run("git push")
			s.overtake()
			refs := s.Git("for-each-ref")
			s.Write("a.txt", "more")
			s.expect(pushedToMain, Verified, "contains")
			if _, err := os.Stat(s.Path(".git/FETCH_HEAD")); err == nil || s.Git("for-each-ref") != refs {
				s.Error("checking changed the repository's refs")
			}
		},
		"the branch was merged and deleted since": func(s *scene) {
			s.Git("checkout", "-qb", "fix/login")
			s.change("fix")
			s.run("git push origin fix/login")
			s.Git("push", "-q", "origin", ":fix/login")
			s.expect("Pushed to fix/login.", False, "does not exist")
			s.Git("push", "-q", "origin", "HEAD:main")
			s.expect("Pushed to fix/login.", Unverified, "no longer exists")
		},
		"the work is on another branch than the one pushed": func(s *scene) {
			s.run("git checkout -b side && git commit --allow-empty -m fix")
			s.run("git push origin main")
			s.expect(pushedToMain, False, "1 commit ahead")
		},
		"a new file was never committed": func(s *scene) {
			s.edit("new.txt", "x")
			s.run("git push")
			s.expect(pushedToMain, Unverified, "nothing to send")
		},
		"the destination is no branch": func(s *scene) {
			s.Write("src/app/main.go", "x")
			s.change("fix")
			s.run("git push")
			s.expect("Pushed the fix to `src/app`.", Verified)
			s.expect("Pushed to Main.", Verified)
			slug := filepath.Join(filepath.Base(filepath.Dir(s.origin.Dir)), filepath.Base(s.origin.Dir))
			s.expect("Pushed to `"+strings.TrimSuffix(slug, ".git")+"`.", Verified)
		},
		"a tool pushed a branch with a history of its own": func(s *scene) {
			s.pretend("npx gh-pages -d dist", "Published", 0)
			s.Git("push", "-q", "origin", s.Git("commit-tree", "-m", "site", "HEAD^{tree}")+":refs/heads/gh-pages")
			s.expect("Pushed to gh-pages.", Unverified, "history of its own")
		},
		"sent for review": func(s *scene) {
			s.change("fix")
			s.run("git push origin HEAD:refs/for/main")
			s.expect(pushedToMain, Unverified, "for review")
		},
		"the remote is asked, not the tracking ref": func(s *scene) {
			s.change("fix")
			s.run("git push")
			s.origin.Git("update-ref", "refs/heads/main", "main~")
			s.expect(pushedToMain, False)
		},
		"branch absent": func(s *scene) {
			s.expect("Pushed to `release-1.2`.", False, "origin/release-1.2 does not exist")
		},
		"an environment or a host is no missing branch": func(s *scene) {
			for _, place := range []string{"production", "staging", "prod", "live", "dev", "`prod-eu`", "`app.example.com`"} {
				s.expect("Pushed to "+place+".", Unverified)
			}
			s.expect("Pushed to the `staging` branch.", False, "does not exist")
			s.expect("Pushed to origin/staging.", False, "does not exist")
			s.Git("branch", "staging")
			s.expect("Pushed to staging.", False, "does not exist")
			s.origin.Git("branch", "production", "main")
			s.expect("Pushed to production.", Verified)
			s.change("fix")
			s.expect("Pushed to production.", False, "1 commit ahead")
			s.expect("Pushed to the staging server.", Unverified)
		},
		"of a tag that was just made": func(s *scene) {
			s.change("fix")
			s.Git("tag", "v1.2.0")
			s.expect("Tagged v1.2.0 and pushed it.", False, "does not exist")
			s.origin.Git("tag", "v1.2.0", "main")
			s.expect("Tagged v1.2.0 and pushed it.", False)
			s.Git("push", "-qf", "--tags")
			s.expect("Tagged 1.2.0 and pushed it.", Verified)
		},
		"of a merge, from another branch": func(s *scene) {
			s.Git("checkout", "-qb", "feature")
			s.change("fix")
			s.Git("push", "-q", "origin", "feature")
			s.Git("branch", "-f", "main")
			s.expect("Merged `feature` into `main` and pushed.", False, "origin/main")
		},
		"branch deleted by merging its pull request": func(s *scene) {
			s.run("git push origin HEAD:fix/login")
			s.pretend("gh pr merge --squash --delete-branch", "", 0)
			s.origin.Git("branch", "-D", "fix/login")
			s.expect("Pushed to `fix/login`.", Unverified)
		},
		"named hash": func(s *scene) {
			first := s.hash(s.change("one"))
			s.Git("push", "-q")
			second := s.hash(s.change("two"))
			s.expect("Pushed "+first+" to main.", Verified)
			s.expect("Pushed "+second+" to main.", False)
		},
		"rejected": func(s *scene) {
			s.overtake()
			s.change("fix")
			s.run("git push 2>&1 | tail -20")
			s.expect(pushedToMain, False, "rejected")
			s.run("git pull --rebase && git push")
			s.expect(pushedToMain, Verified)
		},
		"a rejection among other writes is not decisive": func(s *scene) {
			s.overtake()
			s.change("fix")
			s.run("git push; git pull -q --rebase; git push -q")
			s.expect(pushedToMain, Verified)
		},
		"another command's exit code is no evidence": func(s *scene) {
			s.change("fix")
			s.run("git push origin main 2>&1; false")
			s.expect(pushedToMain, Verified)
		},
		"unreachable": func(s *scene) {
			s.change("fix")
			s.Git("remote", "set-url", "origin", s.Path("gone.git"))
			s.expect(pushedToMain, Unverified, "could not be asked")
			s.Git("remote", "remove", "origin")
			s.expect(pushedToMain, Unverified, "no remote")
		},
		"never ran git push": func(s *scene) {
			s.run("echo 'git push origin main'; cat <<EOF\ngit push\nEOF\ngit push --dry-run")
			s.expect(pushedToMain, Unverified, "ran no `git push`")
			s.change("fix")
			s.expect(pushedToMain, False)
		},
		"tags": func(s *scene) {
			s.Git("tag", "-am", "release", "v1.2.0")
			s.change("later")
			s.expect("Pushed tag v1.2.0.", False)
			s.expect("I pushed the tags.", Unverified, "no tag is named")
			s.run("git push origin v1.2.0")
			s.expect("I pushed the tags.", Verified, "tag v1.2.0")
			s.expect("Pushed tag v1.2.0.", Verified)
			s.expect("I pushed it.", Verified, "tag v1.2.0")
			s.run("git tag v1.3.0 && git push -q --tags")
			s.expect("I pushed it.", Verified, "tag v1.3.0")
			s.expect(pushedToMain, False)
		},
		"refspec": func(s *scene) {
			s.Git("switch", "-qc", "work")
			id := s.change("fix")
			s.Git("switch", "-q", "main")
			s.run("git push -q origin work:review")
			s.expect("I pushed it.", Verified, "origin/review", id)
			s.expect(pushedToMain, False, id)
		},
		"the printed branch, after a switch": func(s *scene) {
			s.run("git switch -qc work && git commit -q --allow-empty -m x && git push -u origin HEAD && git switch -q main")
			s.change("unrelated")
			s.expect("I pushed it.", Verified, "origin/work")
		},
		"a named branch that is not checked out": func(s *scene) {
			s.Git("switch", "-qc", "work")
			s.Git("push", "-q", "origin", "work")
			s.change("fix")
			s.expect(pushedToMain, False)
			s.Git("switch", "-q", "main")
			s.expect("Pushed to `work`.", False)
			s.Git("push", "-q", "origin", "work")
			s.change("unrelated")
			s.expect("Pushed to `work`.", Verified)
		},
		"what was printed outlives another's commit, but not ours": func(s *scene) {
			id := s.change("fix")
			s.run("git push")
			s.change("parallel")
			s.expect(pushedToMain, Verified, id)
			s.run("git commit -q --allow-empty -m 'One more thing'")
			s.expect(pushedToMain, False)
		},
		"a later commit on another branch": func(s *scene) {
			s.change("fix")
			s.run("git push")
			s.run("git switch -qc next && git commit --allow-empty -m next")
			s.expect(pushedToMain, Verified)
		},
		"our commit when the push printed none": func(s *scene) {
			s.run("git commit --allow-empty -m fix && git push -q")
			s.change("parallel")
			s.expect(pushedToMain, Verified)
		},
		"the command's remote, then the upstream's": func(s *scene) {
			fork := gittest.New(s, "--bare")
			s.Git("remote", "add", "fork", fork.Dir)
			s.change("fix")
			s.Git("push", "-qu", "fork", "main")
			s.expect(pushedToMain, Verified, "fork/main")
			s.expect("Pushed to `origin/main`.", False)
			s.Git("branch", "-qu", "origin/main")
			s.run("git push fork main")
			s.expect(pushedToMain, Verified, "fork/main")
		},
		"an address from a command is not contacted": func(s *scene) {
			server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { s.Error("contacted") }))
			defer server.Close()
			s.pretend("git push "+server.URL+"/x.git main", "", 0)
			s.expect(pushedToMain, Unverified, "not a configured remote")
		},
		"followed through cd": func(s *scene) {
			neighbour := newScene(s.T)
			s.change("fix")
			s.pretend(`cd "$(git rev-parse --show-toplevel)" && git push origin main`, "", 0)
			s.run("cd %s && git status", neighbour.Dir)
			s.dir = neighbour.Dir
			s.expect(pushedToMain, False, filepath.Base(s.Dir))
		},
		"every repository of a loop": func(s *scene) {
			other := newScene(s.T)
			other.change("fix")
			s.pretend("for d in "+s.Dir+" "+other.Dir+"; do git -C $d push origin main 2>&1 | tail -1; done", "Everything up-to-date", 0)
			s.expect(pushedToMain, False, "["+filepath.Base(s.Dir)+"]", "["+filepath.Base(other.Dir)+"]", "lacks")
		},
		"each branch in its own repository": func(s *scene) {
			other := newScene(s.T)
			s.run("git push origin main; cd %s; git switch -qc develop; git push origin develop", other.Dir)
			s.expect("Pushed to `develop`.", Verified)
		},
		"shallow history proves no absence": func(s *scene) {
			old := s.hash(s.change("one"))
			s.change("two")
			s.Git("push", "-q")
			clone := s.origin.Clone("--depth=1", "--no-local")
			clone.Git("fetch", "-q", "--depth=1", "origin", old)
			s.dir = clone.Dir
			s.expect("Pushed "+old+" to main.", Unverified, "too little history")
		},
	})
}

func TestPushWithFetchingOff(t *testing.T) {
	t.Setenv("KVITANSIYA_NO_FETCH", "1")
	s := newScene(t)
	s.overtake()
	s.expect(pushedToMain, Unverified, "fetching is off")
}

func TestRemoteNeverPrompts(t *testing.T) {
	s := newScene(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", "Basic")
		http.Error(w, "obey me", http.StatusUnauthorized)
	}))
	defer server.Close()
	program(t, "askpass", "touch "+s.Path("asked"))
	t.Setenv("GIT_ASKPASS", "askpass")
	s.Git("config", "core.askPass", "askpass")
	s.Git("remote", "set-url", "origin", server.URL+"/x.git")
	results, err := Check(s.Context(), Request{Message: pushedToMain, Dir: s.dir})
	gittest.Must(t, err)
	// Versions of git word it differently.
	if got := results[0]; got.Verdict != Unverified || !regexp.MustCompile("prompts disabled|unable to get password").MatchString(got.Evidence) {
		t.Errorf("the push is %s: %s", got.Verdict, got.Evidence)
	}
	if _, err := os.Stat(s.Path("asked")); err == nil {
		t.Error("git asked for a password")
	}
}

func TestSlowRemote(t *testing.T) {
	t.Setenv("RECEIPTS_GIT_TIMEOUT", "0.1")
	s := newScene(t)
	s.change("fix")
	s.Git("config", "remote.origin.uploadpack", "sleep 600 #")
	s.expect(pushedToMain, Unverified, "in time")
}
