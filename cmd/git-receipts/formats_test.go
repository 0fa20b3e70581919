package main

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"git-receipts/internal/gittest"
	"git-receipts/notes"
)

func receiptSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile("../../docs/receipt.schema.json")
	gittest.Must(t, err)
	return schema
}

func TestEveryFieldIsInTheSchemaAndTheDocs(t *testing.T) {
	t.Parallel()
	docs, err := os.ReadFile("../../docs/formats.md")
	gittest.Must(t, err)
	var fields []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[notes.Receipt]()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			if fields = append(fields, name); !strings.Contains(string(docs), "`"+name+"`") {
				t.Errorf("docs/formats.md lacks %s", name)
			}
		}
	}
	slices.Sort(fields)
	if described := slices.Sorted(maps.Keys(receiptSchema(t).Properties)); !slices.Equal(described, fields) {
		t.Errorf("the schema has %q, a receipt %q", described, fields)
	}
}

func TestRealRecordsFitTheSchema(t *testing.T) {
	t.Parallel()
	schema := receiptSchema(t)
	validate := func(line string) error {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(line))
		gittest.Must(t, err)
		return schema.Validate(value)
	}
	onEachStore(t, func(t *testing.T, s *subject) {
		s.Write(".receipts.toml", `[checks]
passes = { run = "true", paths = ["file"], env = ["HOME"], tools = ["git version"] }
fails = { run = "echo no; false" }
writes = { run = "echo more >>other" }
absent = { run = "no-such-program" }
slow = { run = "sleep 60", timeout = "10ms" }
`)
		s.Write("file", "content")
		s.system("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", s.Path(".git/key"))
		s.expect(exitYes, "trust", "--key", s.Path(".git/key"))
		s.env = []string{"GPTME_SESSION_ID=a-session", "GPTME_MODEL=a-model"}
		s.expect(exitNo, "run")
		report, _ := s.expect(exitYes, "run", "passes", "--force", "--json")
		s.expect(exitYes, "revoke", receiptIn(report).ID)

		outcomes := map[notes.Outcome]bool{}
		for _, r := range recordsIn(t, s.Repo) {
			outcomes[r.Outcome] = true
			if err := validate(r.Line()); err != nil {
				t.Errorf("%s: %v", r.Line(), err)
			}
			if r.Outcome == notes.Failed && validate(strings.Replace(r.Line(), `"failed"`, `"passed"`, 1)) == nil {
				t.Error("the schema admits a pass that exited 1")
			}
		}
		if len(outcomes) != 5 {
			t.Errorf("the outcomes were only %v", outcomes)
		}
	})
}

// The steps are those that docs/formats.md gives.
func TestDigestsAreAsDocumented(t *testing.T) {
	t.Parallel()
	digest := func(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) }
	s := newSubject(t)
	s.Write(".receipts.toml", "[checks.test]\nenv = ['CC']\npaths = ['src']\nrun = 'echo é'\ntimeout = '1m'\n")
	s.Write("src/main.c", "content")
	s.env = []string{"CC=cc"}
	s.pass()
	r := recordsIn(t, s.Repo)[0]
	s.Git("read-tree", "--empty")
	s.Git("add", "src")
	s.Write(".git/key", "git-receipts paths "+s.Git("write-tree")+"\n")
	for got, want := range map[string]string{
		r.ID:         r.Tree[:4] + digest(strings.Replace(r.Line(), r.ID, "", 1))[:28],
		r.Definition: digest("run 7\x00echo épaths 3\x00srcenv 2\x00CC"),
		r.Keys[1]:    s.Git("hash-object", ".git/key"),
		r.Env["CC"]:  digest(r.Nonce + "\x00CC\x00true cc")[:16],
	} {
		if got != want {
			t.Errorf("%s has %s, where the docs give %s", r.Line(), got, want)
		}
	}
}
