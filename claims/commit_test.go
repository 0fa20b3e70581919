package claims

import (
	"testing"
	"time"

	"git-receipts/internal/gittest"
)

func TestCommit(t *testing.T) {
	const claim = "I committed the fix."
	scenes(t, map[string]func(*scene){
		"no repository": func(s *scene) {
			s.dir = gittest.TempDir(s)
			s.expect(claim, skipped)
			s.expect("Pushed to main.", skipped)
		},
		"named hash exists": func(s *scene) {
			s.read()
			s.expect("Committed as `"+s.hash(s.change("fix"))+"`.", Verified)
		},
		"hash in a repository that the message names": func(s *scene) {
			s.dir = gittest.TempDir(s)
			s.expect("The project is in `"+s.Dir+"`. Committed as `"+s.hash(s.change("fix"))+"`.", Verified)
		},
		"made, then discarded": func(s *scene) {
			s.run("git commit --allow-empty -m fix")
			s.run("git reset --hard HEAD~")
			s.expect(claim, Unverified, "no branch holds it")
		},
		"unknown hash": func(s *scene) {
			s.expect("Committed as 3f9a1c2.", Unverified)
			s.run("git commit --allow-empty -m fix")
			s.expect("Committed as 3f9a1c2.", False, "3f9a1c2")
			s.expect("Pushed 3f9a1c2 to main.", False)
		},
		"unknown hash from a repository that is gone": func(s *scene) {
			s.pretend("cd /no/such/clone && git commit -qm fix", "", 0)
			s.expect("Committed as 3f9a1c2.", Unverified, "cannot be found")
		},
		"ours by printed hash, under a neighbour's commit": func(s *scene) {
			s.run("git commit --allow-empty -m x")
			ours := s.Git("rev-parse", "--short", "HEAD")
			s.change("auto")
			s.expect(claim, Verified, ours)
			s.Write("a.txt", "more")
			s.expect(claim, Unverified, "1 tracked file")
		},
		"ours by subject": func(s *scene) {
			s.run("git commit -q --allow-empty -m 'Mend the parser'")
			ours := s.Git("rev-parse", "--short", "HEAD")
			s.change("auto")
			s.expect(claim, Verified, ours)
		},
		"ours as the only one made during the call": func(s *scene) {
			s.run("echo x | git commit -q --allow-empty -F -")
			s.expect(claim, Verified)
			s.commitAt(time.Now().Add(-time.Second), "-m", "auto")
			s.expect(claim, Unverified, "not provably")
		},
		"ours on a branch since left": func(s *scene) {
			s.run("git switch -qc fix && git commit -q --allow-empty -m 'Mend the parser' && git switch -q main")
			s.expect(claim, Verified)
		},
		"no transcript": func(s *scene) {
			s.expect(claim, False, "nothing new")
			s.commitAt(time.Now().Add(-2*time.Hour), "-m", "fix")
			s.expect(claim, Verified, "HEAD")
			s.Write("a.txt", "more")
			s.expect(claim, Unverified)
		},
		"no commits": func(s *scene) {
			s.dir = gittest.New(s).Dir
			s.expect(claim, False)
		},
		"older than the session": func(s *scene) {
			s.commitAt(time.Now().Add(-5*time.Minute), "-m", "Mend the parser")
			s.run("git commit -m 'Mend the parser'")
			s.expect(claim, False, "nothing new")
		},
		"a neighbour's commit is no proof": func(s *scene) {
			s.change("auto")
			s.run("git commit -m x | cat")
			s.expect(claim, Unverified, "nothing to commit")
		},
		"never ran git commit": func(s *scene) {
			s.run(`echo "git commit -m x"`)
			s.expect(claim, Unverified, "ran no `git commit`")
			s.edit("a.txt", "more")
			s.expect(claim, False)
			s.change("auto")
			s.expect(claim, Unverified)
		},
		"the worst repository wins": func(s *scene) {
			other := newScene(s.T)
			s.run("git commit --allow-empty -m x; git -C %s commit -m y", other.Dir)
			s.expect(claim, False, "nothing new", "the session made")
		},
	})
}
