package notes

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"

	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

// Signers is an SSH allowed_signers file, in which a line may also start with
// @revoked. Its methods may be called concurrently.
type Signers struct {
	name    string
	allowed string
	listed  []string // the keys in allowed
	free    []string // those whose lines set no condition on signing receipts
	revoked []string

	mu         sync.Mutex
	objections map[string]string // by key: why it may not sign, or ""
}

// ParseSigners reads a signers file. Errors start with name and the line at fault.
func ParseSigners(name string, data []byte) (*Signers, error) {
	s := &Signers{name: name, objections: map[string]string{}}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", name)
	}
	var allowed strings.Builder
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") {
		fields := strings.Fields(string(text.TrimBOM([]byte(line)))) // files joined end to end keep their marks
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		key, at := keyAmong(fields)
		if problem := misspelt(fields, at); problem != "" {
			return nil, hint.With(fmt.Errorf("%s:%d: %s", name, i+1, problem), "correct that line; git receipts trust writes one for your key")
		}
		if strings.EqualFold(fields[0], "@revoked") {
			s.revoked = append(s.revoked, key)
			continue
		}
		granted := grant(strings.Join(fields[:at], " "))
		if s.listed = append(s.listed, key); granted == anyone || granted == anyone+` namespaces="`+Namespace+`"` {
			s.free = append(s.free, key)
		}
		allowed.WriteString(granted + " " + key + "\n")
	}
	s.allowed = allowed.String()
	return s, nil
}

// anyone is the principal that matches every other.
const anyone = "*"

// grant returns a line's principals and options for ssh-keygen. A receipt claims
// no principal, so they matter only where they bound a certificate authority.
func grant(start string) string {
	if strings.Contains(strings.ToLower(start), "cert-authority") {
		return start
	}
	end := " "
	if strings.HasPrefix(start, `"`) {
		end = `" `
	}
	_, options, _ := strings.Cut(start, end)
	return strings.TrimSpace(anyone + " " + options)
}

// misspelt says what is wrong with a line whose key starts at a field, or "". A
// revocation that is misread would leave its key trusted.
func misspelt(fields []string, at int) string {
	if at < 1 {
		return "a signer's line is an address, any options, and then a public key"
	}
	for i, field := range fields[:at] {
		if strings.HasPrefix(field, "@") && (i > 0 || !strings.EqualFold(field, "@revoked")) {
			return fmt.Sprintf("%q is out of place: the only marker is @revoked, at the start of a line", text.Clip(field, 40))
		}
	}
	if _, second := keyAmong(fields[at+2:]); second >= 0 {
		return "there are two keys on this line"
	}
	return ""
}

// keyAmong returns the first public key in a line's fields and where it starts, or -1.
func keyAmong(fields []string) (string, int) {
	for i := 1; i < len(fields); i++ {
		if data, err := base64.StdEncoding.DecodeString(fields[i]); err == nil {
			if key, err := ssh.ParsePublicKey(data); err == nil && key.Type() == fields[i-1] {
				return spell(key), i - 1
			}
		}
	}
	return "", -1
}

// Lists reports whether the file has a line for a key, as Key.Public spells it,
// and whether it has revoked the key.
func (s *Signers) Lists(public string) (listed, revoked bool) {
	return slices.Contains(s.listed, public), slices.Contains(s.revoked, public)
}

// Objection says why the file does not vouch for a record, or "" if it does.
// A key's validity is judged now, since its holder writes the record's time.
func (s *Signers) Objection(r *Receipt) (string, error) {
	if r.Sig == "" {
		return "is unsigned", nil
	}
	signature, ok := r.signature()
	if !ok {
		return "has a signature that does not match it", nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	key := spell(signature.PublicKey)
	objection, known := s.objections[key]
	if !known {
		var err error
		if objection, err = s.judge(r, signature); err != nil {
			return "", fmt.Errorf("check a signature: %w", err)
		}
		if objection != s.barred() { // that may be said of this one signature's encoding
			s.objections[key] = objection
		}
	}
	if objection != "" {
		objection = fmt.Sprintf("is signed by an untrusted key (%s), which %s", ssh.FingerprintSHA256(signature.PublicKey), objection)
	}
	return objection, nil
}

// signature returns the record's signature if it is sound, whoever made it.
func (r *Receipt) signature() (*sshsig.Signature, bool) {
	blob, err := base64.StdEncoding.DecodeString(r.Sig)
	if err != nil {
		return nil, false
	}
	signature, err := sshsig.ParseSignature(blob)
	if err != nil {
		return nil, false
	}
	return signature, sshsig.Verify(strings.NewReader(r.body), signature, signature.PublicKey, signature.HashAlgorithm, Namespace) == nil
}

// Signer returns the fingerprint of the key that signed the record, or "".
func (r *Receipt) Signer() string {
	if signature, ok := r.signature(); ok {
		return ssh.FingerprintSHA256(signature.PublicKey)
	}
	return ""
}

// judge asks ssh-keygen, once for each key, what the file's options and
// certificate authorities make of it, unless there are none to ask about.
func (s *Signers) judge(r *Receipt, signature *sshsig.Signature) (string, error) {
	keys, principals := []string{spell(signature.PublicKey)}, []string{anyone}
	if certificate, ok := signature.PublicKey.(*ssh.Certificate); ok {
		keys, principals = []string{spell(certificate.SignatureKey), spell(certificate.Key), keys[0]}, certificate.ValidPrincipals
	}
	switch {
	case slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(s.revoked, key) }):
		return "is revoked in " + s.name, nil
	case !slices.Contains(s.listed, keys[0]):
		return "is not in " + s.name, nil
	case len(keys) == 1 && slices.Contains(s.free, keys[0]):
		return "", nil
	}
	dir, err := scratchFiles(map[string]string{"signers": s.allowed, "signature": string(sshsig.Armor(signature))})
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	for _, principal := range principals {
		if _, err = keygen(context.Background(), "ssh-keygen", r.body, false, "-Y", "verify", "-n", Namespace, "-I", principal,
			"-f", filepath.Join(dir, "signers"), "-s", filepath.Join(dir, "signature")); err == nil {
			return "", nil
		}
	}
	switch {
	case err != nil && !errors.Is(err, errRefused):
		return "", err
	case err != nil && strings.Contains(err.Error(), "expired"):
		return "has expired in " + s.name, nil
	case err != nil && strings.Contains(err.Error(), "not yet valid"):
		return "is not yet valid in " + s.name, nil
	}
	return s.barred(), nil
}

func (s *Signers) barred() string {
	return fmt.Sprintf("its options in %s keep from signing in the namespace %q", s.name, Namespace)
}
