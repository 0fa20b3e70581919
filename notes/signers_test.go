package notes

import (
	"strings"
	"testing"

	"git-receipts/internal/gittest"
)

func TestWhatASignersLineAllows(t *testing.T) {
	t.Parallel()
	key := newKey(t)
	r := signedBy(t, KeyAt(key.file))
	for file, want := range map[string]string{
		`a@example.com,b@example.com KEY a comment`:       "",
		`*@example.com namespaces="git,git-receipts" KEY`: "",
		`"A Name" valid-before="29990101" KEY`:            "",
		"a namespaces=\"git\" KEY\na KEY":                 "",
		"a namespaces=\"git\" KEY\nb KEY":                 "",
		`a namespaces="git" KEY`:                          "in the namespace",
		`a valid-before="20200101" KEY`:                   "has expired",
		`a valid-after="29990101" KEY`:                    "is not yet valid",
		"# a KEY":                                         "is not in signers",
		"a KEY\n@revoked KEY":                             "is revoked",
		"@Revoked a KEY lost laptop\na KEY":               "is revoked",
	} {
		wantObjection(t, strings.ReplaceAll(file, "KEY", key.public), r, want)
	}
}

func TestTheSignersFileAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	kept, lost := newKey(t), newKey(t)
	byKept, byLost := signedBy(t, KeyAt(kept.file)), signedBy(t, KeyAt(lost.file))
	clean := "# the team\nb@example.com " + lost.public + "\n@revoked " + lost.public + "\nzoë@example.com namespaces=\"git-receipts\" " + kept.public + "\n"
	for _, saved := range []string{
		clean, strings.TrimSpace(clean), "\ufeff" + clean,
		strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", " \n\n  "),
		strings.ReplaceAll(clean, " ", "\t"), strings.ReplaceAll(clean, " ", "\u00a0"),
		strings.ReplaceAll(clean, "ë", "\xeb"), strings.ReplaceAll(clean, "\n@", "\n\ufeff@"),
	} {
		wantObjection(t, saved, byKept, "")
		wantObjection(t, saved, byLost, "is revoked")
	}
}

func TestABadSignersLineIsNamed(t *testing.T) {
	t.Parallel()
	key := newKey(t).public
	for line, want := range map[string]string{
		key + " a@example.com":          "signers:2: a signer's line is",
		"a " + key[:len(key)-8]:         "signers:2: a signer's line is",
		"@revoke " + key:                `signers:2: "@revoke" is out of place`,
		"a @revoked " + key:             `signers:2: "@revoked" is out of place`,
		"a " + key + " @revoked " + key: "signers:2: there are two keys",
		"a\x00 \x00":                    "save it as UTF-8",
	} {
		if _, err := ParseSigners("signers", []byte("# the team\r\n"+line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", line, err)
		}
	}
}

func FuzzParseSigners(f *testing.F) {
	golden := readFile(f, "testdata/v1/signers")
	f.Add(golden + "@revoked " + golden + "# a comment\r\n")
	f.Fuzz(func(t *testing.T, file string) {
		signers, err := ParseSigners("signers", []byte(file))
		if err != nil {
			return
		}
		// What ssh-keygen is given lists the same keys, a line each.
		given, err := ParseSigners("given", []byte(signers.allowed))
		gittest.Must(t, err)
		if strings.Join(given.listed, "\n") != strings.Join(signers.listed, "\n") || strings.Count(signers.allowed, "\n") != len(signers.listed) {
			t.Errorf("%q became %q", file, signers.allowed)
		}
	})
}
