package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"git-receipts/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

const sample = `# ours
[checks.test]
run = """
go vet ./...
go test ./..."""   # both
paths = [".", ":!docs"]
env = ["GOFLAGS"]
tools = ["go version"]
setup = "go mod download"
rewrites = ["gen"]
timeout = "1h30m"
max_age = "30d"

# about lint
[checks."lint:é"]
run = 'make lint'

[trust]
signers = "./keys/signers"
`

func TestFileAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	// Receipts carry this digest, so it must come out the same in every release.
	const definition = "7d74ab7069dc26a215c1fd41ce30e6804ca8d324ffbf6f305a7f9a4fa89d1996"
	for name, data := range map[string]string{
		"clean":                      sample,
		"CRLF":                       strings.ReplaceAll(sample, "\n", "\r\n"),
		"BOM":                        "\ufeff" + sample,
		"tabs":                       strings.ReplaceAll(sample, " = ", "\t=\t"),
		"other limits and platforms": strings.Replace(sample, "[checks.test]", "version = 1\n[checks.test]\nplatforms = [\"linux/arm64\"]", 1),
	} {
		file, err := Parse(FileName, []byte(data))
		gittest.Must(t, err)
		test := file.Checks[0]
		if test.Definition() != definition || test.Timeout != 90*time.Minute || test.MaxAge != 720*time.Hour ||
			file.Checks[1].Name != "lint:é" || file.Signers != "keys/signers" {
			t.Errorf("%s: read %+v, with definition %s", name, file, test.Definition())
		}
	}
}

func TestErrorsNameTheLineAndCause(t *testing.T) {
	t.Parallel()
	const start = "[checks.a]\nrun = \"x\"\n"
	for data, want := range map[string]string{
		start + "Paths = []":                       ":3: checks.a.Paths is an unknown key",
		start + "paths = \"src\"":                  ":3: checks.a.paths must be a list",
		start + "timeout = 10":                     ":3: checks.a.timeout must be a length of time",
		start + "max_age = \"-1h\"":                ":3: checks.a.max_age must be a length of time",
		start + "env = [\"A=1\"]":                  ":3: checks.a.env holds \"A=1\"",
		start + "platforms = [\"linux\"]":          ":3: checks.a.platforms holds \"linux\"",
		start + "[trust]\nsigners = \"../x\"":      ":4: trust.signers must name a file inside",
		start + "\u00a0env = []":                   ":3: this line has a no-break space",
		start + "setup = “x”":                      ":3: this line has curly quotes",
		start + "platforms = [\"linux/x86_64\"]":   ":3: checks.a.platforms holds",
		start + "[check.b]":                        ":3: check is an unknown key",
		start + "run = \"y\"":                      ":3: ",
		start + "# caf\xe9":                        ":3: the file is not UTF-8",
		"\xff\xfe[\x00":                            ":1: the file is not UTF-8",
		"\n[checks.a]\ntimeout = \"1m\"":           ":2: checks.a needs a command",
		"[checks]\ntest = \"x\"":                   ":2: checks.test is not a check",
		"[[checks]]\nrun = \"x\"":                  ":1: checks must be a table",
		"[checks.\"a b\"]\nrun = \"x\"":            ":1: checks.a b is misnamed",
		"version = 2\nnew = 1":                     ":1: version is 2",
		"checks = { a = { run = \"x\", no = 1 } }": ":1: checks.a.no is an unknown key",
	} {
		if _, err := Parse(FileName, []byte(data)); err == nil || !strings.Contains(err.Error(), FileName+want) {
			t.Errorf("%q: got %v, want %s", data, err, want)
		}
	}
}

func TestOversizedFileIsRefused(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), FileName)
	gittest.Must(t, os.WriteFile(path, []byte(strings.Repeat("#\n", MaxSize)), 0o600))
	if _, err := Read(path, FileName); err == nil || !strings.Contains(err.Error(), "the limit is 1 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestEditsKeepEveryOtherByte(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		path, before := filepath.Join(gittest.TempDir(t), FileName), sample
		if rapid.Bool().Draw(t, "windows") {
			before = "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")
		}
		gittest.Must(t, os.WriteFile(path, []byte(before), 0o600))
		command := rapid.String().Filter(func(s string) bool { return ValidCommand(s) == nil }).Draw(t, "command")
		for _, name := range []string{"lint:é", "new.one"} {
			gittest.Must(t, SetCheck(path, name, command))
		}
		file, err := Read(path, FileName)
		gittest.Must(t, err)
		if want := strings.TrimSpace(command); file.Checks[1].Run != want || file.Checks[2].Run != want {
			t.Fatalf("read back %+v", file.Checks)
		}
		gittest.Must(t, RemoveCheck(path, "new.one"))
		after, err := os.ReadFile(path)
		gittest.Must(t, err)
		if want := strings.Replace(before, "'make lint'", quote(command), 1); strings.TrimSpace(string(after)) != strings.TrimSpace(want) {
			t.Fatalf("the file is now:\n%s", after)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("checks.a = { run = 'x', paths = ['a', ['b']] }")
	f.Fuzz(func(t *testing.T, data string) {
		file, err := Parse(FileName, []byte(data))
		if err != nil {
			if !strings.HasPrefix(err.Error(), FileName+":") {
				t.Errorf("the error names no line: %v", err)
			}
			return
		}
		for _, check := range file.Checks {
			if check.Run == "" || ValidName(check.Name) != nil {
				t.Errorf("accepted %+v", check)
			}
		}
	})
}
