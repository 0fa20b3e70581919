package notes

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"

	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

// Namespace keeps a signature on a receipt from serving as one on anything
// else, and the reverse.
const Namespace = "git-receipts"

// ErrNoKey reports that git has no SSH key to sign with.
var ErrNoKey = errors.New("no SSH signing key is set")

// Key is the user's SSH signing key.
type Key struct {
	program string
	file    string // the key's file, or "" if public stands for a key in the agent
	public  string
	// Unattended makes signing fail where it would ask for a passphrase.
	Unattended bool
}

// KeySetting names a key for receipts alone, for those who sign commits with GPG
// or not at all.
const KeySetting = "receipts.signingKey"

// SigningKey returns the key that KeySetting names, or else the SSH key that git
// would sign commits with.
func SigningKey(repo *git.Repo) (*Key, error) {
	config, err := repo.Config()
	if err != nil {
		return nil, err
	}
	setting := KeySetting
	if config.Get(setting) == "" && config.Get("gpg.format") == "ssh" {
		setting = "user.signingKey"
	}
	value := config.Get(setting)
	if value == "" {
		return nil, hint.With(ErrNoKey, "git receipts trust")
	}
	key := &Key{program: cmp.Or(config.Get("gpg.ssh.program"), "ssh-keygen")}
	if literal, ok := strings.CutPrefix(value, "key::"); ok || strings.HasPrefix(value, "ssh-") {
		key.public = literal
		return key, nil
	}
	if key.file = value; strings.HasPrefix(value, "~") {
		key.file, err = repo.Run("config", "--type=path", setting)
	}
	if !filepath.IsAbs(key.file) {
		key.file = filepath.Join(repo.Root, key.file)
	}
	return key, err
}

// Public returns the key as a signers file spells it: its type and its data.
func (k *Key) Public() (string, error) {
	candidates := [][]byte{[]byte(k.public)}
	for _, path := range []string{k.file, k.file + ".pub"} {
		content, _ := os.ReadFile(path)
		candidates = append(candidates, content)
	}
	for _, candidate := range candidates {
		if public, _, _, _, err := ssh.ParseAuthorizedKey(candidate); err == nil {
			return spell(public), nil
		}
	}
	public, err := keygen(context.Background(), "ssh-keygen", "", false, "-y", "-f", k.file)
	if fields := strings.Fields(public); err == nil && len(fields) >= 2 {
		return fields[0] + " " + fields[1], nil
	}
	return "", fmt.Errorf("read the signing key: %w", err)
}

func spell(key ssh.PublicKey) string { return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))) }

// Sign signs every field of a sealed record.
func (k *Key) Sign(ctx context.Context, r *Receipt) error {
	dir, err := scratchFiles(map[string]string{"key": k.public, "receipt": r.body})
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	message := filepath.Join(dir, "receipt")
	// The arguments are git's, which the programs named by gpg.ssh.program expect.
	if _, err := keygen(ctx, k.program, "", k.Unattended, "-Y", "sign", "-n", Namespace, "-f", cmp.Or(k.file, filepath.Join(dir, "key")), message); err != nil {
		return err
	}
	armoured, err := os.ReadFile(message + ".sig")
	if err != nil {
		return err
	}
	signature, err := sshsig.Unarmor(armoured)
	if err == nil {
		r.Sig = base64.StdEncoding.EncodeToString(signature.Marshal())
	}
	return err
}

// scratchFiles writes files, by name, to a new folder that the caller removes.
func scratchFiles(contents map[string]string) (string, error) {
	dir, err := os.MkdirTemp("", "git-receipts-")
	if err != nil {
		return "", err
	}
	for name, content := range contents {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			return "", errors.Join(err, os.RemoveAll(dir))
		}
	}
	return dir, nil
}

// errRefused marks a run of ssh-keygen that said no.
var errRefused = errors.New("ssh-keygen")

func keygen(ctx context.Context, program, input string, unattended bool, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = strings.NewReader(input), &stderr, time.Second
	if unattended {
		cmd.Env = append(os.Environ(), "SSH_ASKPASS_REQUIRE=never")
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // no terminal to ask on
	}
	out, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		return "", fmt.Errorf("%w: %s", errRefused, text.Line(strings.Join(strings.Fields(stderr.String()), " ")))
	}
	return string(out), hint.With(err, "install OpenSSH 8.9 or later, for ssh-keygen")
}

// KeyAt returns the key in a file, private or public.
func KeyAt(file string) *Key { return &Key{program: "ssh-keygen", file: file} }
