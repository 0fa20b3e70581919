package install

import (
	"errors"
	"strings"
	"testing"
)

var lefthookFiles = []string{
	"",
	"# nothing yet\n",
	"pre-commit:\n  commands:\n    lint:\n      run: make lint",
	"---\npre-push:\n",
	"pre-push: # before sharing\n\n    parallel: true\n    jobs:\n    - run: make test # é\npost-merge:\n    scripts:\n",
	"\"pre-push\":\n  commands:\n    scripts:\n      run: x\n  scripts:\n   # first\n   \"a.sh\":\n    runner: bash\n",
	"colors: false\npre-push:\n  scripts:",
}

func TestLefthookEntryKeepsEveryByte(t *testing.T) {
	t.Parallel()
	for _, plain := range lefthookFiles {
		for _, content := range []string{plain, "\ufeff" + plain, strings.ReplaceAll(plain, "\n", "\r\n")} {
			edited, err := withLefthookEntry(content)
			settings, _ := decodeYAML(edited)
			if err != nil || dig(settings, hookName, "scripts", lefthookScriptName)["use_stdin"] != true || withoutBlock(edited) != content {
				t.Errorf("%q became %q, %v", content, edited, err)
			}
		}
	}
}

func TestLefthookEntryIsRefusedWhereItWouldChangeMore(t *testing.T) {
	t.Parallel()
	for _, content := range []string{
		"pre-push: {parallel: true}\n",
		"pre-push: &shared\n  parallel: true\npre-commit: *shared\n",
		"x: &x\n  scripts:\n    a.sh: {runner: sh}\npre-push:\n  <<: *x\n",
	} {
		if edited, err := withLefthookEntry(content); !errors.Is(err, errInexact) {
			t.Errorf("%q became %q, %v", content, edited, err)
		}
	}
}

func FuzzBlock(f *testing.F) {
	for _, content := range lefthookFiles {
		f.Add(content, uint8(1))
	}
	for _, tagged := range []string{"pre-push: !!x", "!!x", "!!map"} {
		f.Add(tagged, uint8(0))
	}
	f.Fuzz(func(t *testing.T, content string, at uint8) {
		_, _ = withLefthookEntry(content)
		lines := splitLines(content)
		edited := withBlock(lines, int(at)%(len(lines)+1), "  ", "\n", "body")
		if got := withoutBlock(edited); got != content && !strings.Contains(content, "git-receipts") && !strings.HasSuffix(content, "\r") {
			t.Fatalf("%q came back as %q", content, got)
		}
	})
}
