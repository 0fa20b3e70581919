package claims

import (
	"testing"
	"time"
)

// branchOff commits to a new branch, and returns to main.
func (s *scene) branchOff(name string) {
	s.Git("switch", "-qc", name)
	s.change(name)
	s.Git("switch", "-q", "main")
}

func TestMerge(t *testing.T) {
	const merged, pushed = "Merged `feature` into `main`.", "Merged `feature` into `main` and pushed."
	scenes(t, map[string]func(*scene){
		"not merged, merged here, then pushed": func(s *scene) {
			s.branchOff("feature")
			s.expect(merged, False, "lacks feature")
			s.Git("merge", "-q", "feature")
			s.expect(merged, Verified)
			s.expect(pushed, Verified)
			s.mentions(s.stop(pushed, true).Reason, "push", "origin/main")
			s.Git("push", "-q")
			s.expect(pushed, Verified, "origin/main contains")
		},
		"merged only on the remote": func(s *scene) {
			s.branchOff("feature")
			s.Git("push", "-q", "origin", "feature:main")
			s.overtake()
			s.expect(merged, Verified, "origin/main")
			s.Git("remote", "set-url", "origin", s.Path("gone.git"))
			s.expect(merged, Unverified)
		},
		"squashed": func(s *scene) {
			s.branchOff("feature")
			s.change("other")
			s.expect(merged, False)
			s.Git("merge", "-q", "--squash", "feature")
			s.Commit("squash")
			s.expect(merged, Verified, "squashed")
			s.Write("feature.txt", "edited since")
			s.Commit("edit")
			s.expect(merged, Unverified)
		},
		"branch deleted afterwards": func(s *scene) {
			s.expect(merged, Unverified, "no branch feature")
			s.branchOff("feature")
			s.run("git merge feature && git branch -d feature")
			s.expect(merged, Verified, "records a merge")
			s.branchOff("second")
			s.run("git merge --no-ff --no-edit second && git branch -d second && git push")
			s.expect("I merged the branch.", Verified, "origin/main records a merge of second")
		},
		"the source moved on": func(s *scene) {
			s.branchOff("feature")
			s.Git("merge", "-q", "feature")
			s.Git("switch", "-q", "feature")
			s.change("more")
			s.expect(merged, Unverified, "lacks its tip")
		},
		"stopped by a conflict": func(s *scene) {
			s.Write("feature.txt", "ours")
			s.Git("add", ".")
			s.commitAt(time.Now().Add(-time.Hour), "-m", "ours")
			s.Git("switch", "-q", "--detach", "HEAD~")
			s.branchOff("feature")
			s.run("git merge feature")
			s.expect(merged, False, "in progress")
			s.run("git merge --abort")
			s.expect(merged, False)
		},
		"no branch named": func(s *scene) {
			s.branchOff("feature")
			s.Git("switch", "-q", "feature")
			s.expect("I merged the branch.", Unverified)
		},
	})
}
