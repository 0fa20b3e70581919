package notes

import (
	"context"
	"encoding/base64"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hiddeco/sshsig"

	"git-receipts/internal/git"
	"git-receipts/internal/gittest"
)

func sshKeygen(t gittest.T, input string, args ...string) string {
	t.Helper()
	out, err := keygen(context.Background(), "ssh-keygen", input, true, args...)
	gittest.Must(t, err)
	return out
}

// testKey is a new key's file, and the key as a signers file spells it.
type testKey struct{ file, public string }

// newKey makes an Ed25519 key, unless options for ssh-keygen say otherwise.
func newKey(t gittest.T, options ...string) testKey {
	file := filepath.Join(gittest.TempDir(t), "key")
	sshKeygen(t, "", append([]string{"-q", "-t", "ed25519", "-N", "", "-C", "", "-f", file}, options...)...)
	return testKey{file, strings.TrimSpace(readFile(t, file+".pub"))}
}

func signedBy(t gittest.T, key *Key) *Receipt {
	t.Helper()
	r := record(Passed, keyIn(git.SHA1, 1))
	gittest.Must(t, key.Sign(context.Background(), r))
	r, err := Parse(r.Line())
	gittest.Must(t, err)
	return r
}

func objectionOf(t gittest.T, file string, r *Receipt) string {
	t.Helper()
	signers, err := ParseSigners("signers", []byte(file))
	gittest.Must(t, err)
	objection, err := signers.Objection(r)
	gittest.Must(t, err)
	return objection
}

func wantObjection(t *testing.T, file string, r *Receipt, want string) {
	t.Helper()
	if got := objectionOf(t, file, r); !strings.Contains(got, want) || (got == "") != (want == "") {
		t.Errorf("the objection is %q, want %q, under:\n%s", got, want, file)
	}
}

// The steps are those that docs/formats.md gives.
func TestStockSSHKeygenVerifiesEachKindOfKey(t *testing.T) {
	t.Parallel()
	for _, options := range [][]string{nil, {"-t", "ecdsa"}, {"-t", "rsa", "-b", "2048"}} {
		key := newKey(t, options...)
		r, signers := signedBy(t, KeyAt(key.file)), "dev@example.com "+key.public+"\n"
		wantObjection(t, signers, r, "")
		message, sig, _ := strings.Cut(strings.TrimSuffix(r.Line(), `"}`), `,"sig":"`)
		dir, err := scratchFiles(map[string]string{"signers": signers, "sig": "-----BEGIN SSH SIGNATURE-----\n" + sig + "\n-----END SSH SIGNATURE-----\n"})
		gittest.Must(t, err)
		said := sshKeygen(t, message+"}", "-Y", "verify", "-n", "git-receipts", "-I", "dev@example.com", "-f", dir+"/signers", "-s", dir+"/sig")
		if r.Signer() == "" || !strings.Contains(said, r.Signer()) {
			t.Errorf("signed by %q, but ssh-keygen says: %s", r.Signer(), said)
		}
	}
}

func TestASignatureServesOnlyItsRecordAndNamespace(t *testing.T) {
	t.Parallel()
	key := newKey(t)
	signers, r := "dev@example.com "+key.public, record(Passed, keyIn(git.SHA1, 1))
	wantObjection(t, signers, r, "is unsigned")
	forCommits, err := sshsig.Unarmor([]byte(sshKeygen(t, r.Line(), "-Y", "sign", "-n", "git", "-f", key.file)))
	gittest.Must(t, err)
	for _, r.Sig = range []string{base64.StdEncoding.EncodeToString(forCommits.Marshal()), signedBy(t, KeyAt(key.file)).Sig, "c2ln", "?"} {
		wantObjection(t, signers, r, "does not match")
	}
}

// Anyone can store a copy of a record with its signature encoded another way.
func TestAMangledCopyDoesNotDiscreditTheKey(t *testing.T) {
	t.Parallel()
	key := newKey(t)
	r := signedBy(t, KeyAt(key.file))
	for _, mangle := range []func(*sshsig.Signature){
		func(s *sshsig.Signature) { s.Namespace = "other" },
		func(s *sshsig.Signature) { s.Signature.Rest = []byte("more") },
	} {
		signature, _ := r.signature()
		mangle(signature)
		mangled := *r
		mangled.Sig = base64.StdEncoding.EncodeToString(signature.Marshal())
		signers, err := ParseSigners("signers", []byte("dev@example.com "+key.public))
		gittest.Must(t, err)
		_, errCopy := signers.Objection(&mangled)
		if objection, err := signers.Objection(r); objection != "" || errors.Join(errCopy, err) != nil {
			t.Errorf("the true record %s: %v, %v", objection, errCopy, err)
		}
	}
}

func TestCertificates(t *testing.T) {
	t.Parallel()
	authority := newKey(t)
	certified := func(principal, validity string) (testKey, *Receipt) {
		key := newKey(t)
		sshKeygen(t, "", "-s", authority.file, "-I", "laptop", "-n", principal, "-V", validity, key.file+".pub")
		return key, signedBy(t, KeyAt(key.file+"-cert.pub"))
	}
	signers := "*@example.com cert-authority " + authority.public + "\n"
	key, r := certified("dev@example.com", "-1d:+1d")
	wantObjection(t, signers, r, "")
	wantObjection(t, "dev@example.com "+authority.public, r, "untrusted key")
	wantObjection(t, signers, signedBy(t, KeyAt(authority.file)), "untrusted key")
	for _, revoked := range []string{key.public, authority.public, readFile(t, key.file+"-cert.pub")} {
		wantObjection(t, signers+"@revoked "+revoked, r, "is revoked")
	}
	_, r = certified("dev@example.com", "-2d:-1d")
	wantObjection(t, signers, r, "has expired")
	_, r = certified("dev@example.org", "-1d:+1d")
	wantObjection(t, signers, r, "untrusted key")
}

func keyFromSettings(t *testing.T, settings ...string) (*Key, error) {
	t.Helper()
	c := newClone(t, byDefault)
	for i := 0; i < len(settings); i += 2 {
		c.Git("config", settings[i], settings[i+1])
	}
	return SigningKey(c.repo)
}

func TestWhichKeySigns(t *testing.T) {
	t.Parallel()
	own, commits := newKey(t), newKey(t)
	fromHome, err := filepath.Rel(os.Getenv("HOME"), commits.file)
	gittest.Must(t, err)
	gittest.Must(t, os.Remove(own.file+".pub"))
	for _, c := range []struct {
		want     string
		settings []string
	}{
		{commits.public, []string{"gpg.format", "ssh", "user.signingKey", commits.file + ".pub"}},
		{commits.public, []string{"gpg.format", "ssh", "user.signingKey", "~/" + fromHome}},
		{own.public, []string{"gpg.format", "ssh", "user.signingKey", commits.file, KeySetting, own.file}},
	} {
		key, err := keyFromSettings(t, c.settings...)
		gittest.Must(t, err)
		if public, err := key.Public(); public != c.want {
			t.Errorf("%q gives %s: %v", c.settings, public, err)
		}
		wantObjection(t, "dev@example.com "+c.want, signedBy(t, key), "")
	}
	if _, err := keyFromSettings(t, "user.signingKey", "0xA6PGKEY"); !errors.Is(err, ErrNoKey) {
		t.Errorf("with a GPG key: %v", err)
	}
}

func TestUnattendedSigningNeverAsksForAPassphrase(t *testing.T) {
	t.Parallel()
	key, r := KeyAt(newKey(t, "-N", "a passphrase", "-a", "1").file), record(Passed, keyIn(git.SHA1, 1))
	key.Unattended = true
	if err := key.Sign(t.Context(), r); !errors.Is(err, errRefused) || r.Sig != "" {
		t.Error(err)
	}
}

func TestAKeyHeldOnlyByAnAgent(t *testing.T) {
	key, socket := newKey(t), filepath.Join(gittest.TempDir(t), "agent")
	agent := exec.CommandContext(t.Context(), "ssh-agent", "-D", "-a", socket)
	said, err := agent.StdoutPipe()
	gittest.Must(t, errors.Join(err, agent.Start()))
	t.Cleanup(func() { _ = agent.Wait() }) // the context kills it
	_, err = said.Read(make([]byte, 1))    // it is listening
	t.Setenv("SSH_AUTH_SOCK", socket)
	gittest.Must(t, errors.Join(err, exec.Command("ssh-add", key.file).Run(), os.Remove(key.file)))
	for _, setting := range []string{"key::" + key.public, key.public + " a comment", key.file + ".pub"} {
		held, err := keyFromSettings(t, KeySetting, setting)
		gittest.Must(t, err)
		wantObjection(t, "dev@example.com "+key.public, signedBy(t, held), "")
	}
}
