package checks

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"git-receipts/internal/config"
	"git-receipts/internal/text"
)

// Detect returns a test check for each kind of project that it finds at root.
// One kind gets the name "test"; several get "test-go", "test-node" and so on.
func Detect(root string) []config.Check {
	at := folder(root)
	if at.makesTest() { // a Makefile's test target usually wraps the language's own command
		return []config.Check{{Name: "test", Run: "make test"}}
	}
	found := slices.DeleteFunc([]config.Check{at.golang(), at.node(), at.cargo(), at.python()}, func(c config.Check) bool { return c.Run == "" })
	if len(found) == 1 {
		found[0].Name = "test"
	}
	return found
}

type folder string

func (f folder) has(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := fs.Glob(os.DirFS(string(f)), pattern) // the patterns are well formed
		return len(matches) > 0
	})
}

// read returns the files' content, joined; absent ones add nothing.
func (f folder) read(names ...string) (content string) {
	for _, name := range names {
		data, _ := os.ReadFile(filepath.Join(string(f), name))
		content += string(text.TrimBOM(data)) + "\n"
	}
	return content
}

func (f folder) makesTest() bool {
	for line := range strings.Lines(f.read("GNUmakefile", "makefile", "Makefile")) {
		targets, rest, hasColon := strings.Cut(line, ":")
		isRule := hasColon && !strings.HasPrefix(rest, "=") && line[0] != '\t' && !strings.ContainsAny(targets, "#=")
		if isRule && slices.Contains(strings.Fields(targets), "test") {
			return true
		}
	}
	return false
}

func (f folder) golang() config.Check {
	if !f.has("go.mod") {
		return config.Check{}
	}
	return config.Check{Name: "test-go", Run: "go test ./..."}
}

func (f folder) cargo() config.Check {
	if !f.has("Cargo.toml") {
		return config.Check{}
	}
	return config.Check{Name: "test-rust", Run: "cargo test"}
}

func (f folder) node() config.Check {
	manifest := gjson.Parse(f.read("package.json"))
	if script := manifest.Get("scripts.test").String(); script == "" || strings.Contains(script, "no test specified") {
		return config.Check{}
	}
	check := config.Check{Name: "test-node", Run: "npm test"}
	switch manager, _, _ := strings.Cut(manifest.Get("packageManager").String(), "@"); {
	case manager == "pnpm" || f.has("pnpm-lock.yaml"):
		check.Run, check.Setup = "pnpm test", "pnpm install --frozen-lockfile"
	case manager == "yarn" || f.has("yarn.lock"):
		check.Run, check.Setup = "yarn test", "yarn install --frozen-lockfile"
	case f.has("package-lock.json", "npm-shrinkwrap.json"):
		check.Setup = "npm ci"
	case manifest.Get("dependencies").Exists() || manifest.Get("devDependencies").Exists():
		check.Setup = "npm install --no-package-lock"
	}
	return check
}

func (f folder) python() config.Check {
	tests := []string{"test_*.py", "tests/test_*.py", "test/test_*.py", "tests/*/test_*.py"}
	if !f.has(append(tests, "pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini")...) {
		return config.Check{}
	}
	check := config.Check{Name: "test-python", Run: "python3 -m pytest"}
	switch {
	case f.has("uv.lock"):
		check.Run = "uv run pytest"
	case f.has("poetry.lock"):
		check.Run, check.Setup = "poetry run pytest", "poetry install"
	case f.has("pytest.ini", "conftest.py", "tests/conftest.py") ||
		strings.Contains(f.read("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "requirements.txt", "requirements-dev.txt"), "pytest"):
	default:
		check.Run = cmp.Or(f.unittest(), check.Run)
	}
	return check
}

// unittest returns the command for tests that are all written for unittest, or "".
// It would pass if it found none.
func (f folder) unittest() string {
	foreign := func(name string) bool { return !strings.Contains(f.read(name), "TestCase") }
	for _, dir := range []string{"tests", "test", "."} {
		names, _ := fs.Glob(os.DirFS(string(f)), path.Join(dir, "test_*.py"))
		if len(names) > 0 && !slices.ContainsFunc(names, foreign) {
			return "python3 -m unittest discover -s " + dir
		}
	}
	return ""
}
