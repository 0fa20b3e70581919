package claims

import (
	"os"
	"testing"

	"git-receipts/internal/gittest"
)

func TestFile(t *testing.T) {
	const claim = "I created `docs/API.md`."
	scenes(t, map[string]func(*scene){
		"exists, or is empty": func(s *scene) {
			s.Write("docs/API.md", "# API")
			s.expect(claim, Verified, "5 bytes")
			s.Write("docs/API.md", "")
			s.expect(claim, False, "empty")
			s.expect("I created an empty file, `docs/API.md`.", Verified)
			s.Write("pkg/__init__.py", "")
			s.expect("I created `pkg/__init__.py`.", Verified)
		},
		"where the session wrote it": func(s *scene) {
			s.Write("docs/API.md", "")
			s.edit("site/docs/API.md", "# API")
			s.expect(claim, Verified, "site/docs/API.md")
		},
		"in a repository that the session visited": func(s *scene) {
			other := newScene(s.T)
			other.Write("docs/API.md", "# API")
			s.run("git -C %s status", other.Path("docs"))
			s.expect(claim, Verified, other.Dir)
		},
		"absolute and missing": func(s *scene) {
			s.expect("I created `"+s.Path("x/API.md")+"`.", False)
			s.expect("I created `/no-such-top/index.tsx`.", skipped)
			s.pretend("ssh host 'touch "+s.Path("x/API.md")+"'", "", 0)
			s.expect("I created `"+s.Path("x/API.md")+"`.", Unverified)
		},
		"written and gone": func(s *scene) {
			s.edit("docs/API.md", "# API")
			gittest.Must(s, os.RemoveAll(s.Path("docs")))
			s.expect(claim, False, "gone")
		},
		"written on another branch": func(s *scene) {
			s.edit("docs/API.md", "# API")
			s.run("git switch -qc docs && git add . && git commit -qm docs && git switch -q main")
			s.expect(claim, Verified, "another branch")
		},
		"folder present, file not": func(s *scene) {
			s.Write("docs/index.md", "x")
			s.expect(claim, Unverified, "no full record")
			s.say("Working on it.")
			s.expect(claim, False, "nothing in the session")
			s.pretend("cat > /elsewhere/docs/API.md", "", 0)
			s.expect(claim, Unverified, "a command names it")
		},
		"under a lead-in's folder": func(s *scene) {
			s.edit("docs/index.md", "x")
			s.expect("New files in `docs/`:\n- `API.md`", False, "docs/API.md")
			s.Write("docs/API.md", "# API")
			s.expect("New files in `docs/`:\n- `API.md`", Verified)
		},
		"meant from a subfolder": func(s *scene) {
			s.Write("docs/index.md", "x")
			s.Write("web/docs/API.md", "# API")
			s.pretend("make docs", "", 0)
			s.expect(claim, Unverified, "web/docs/API.md")
		},
		"nowhere to look": func(s *scene) {
			s.read()
			s.expect("I created `NOTES.md`.", skipped)
			s.expect(claim, skipped)
		},
	})
}
