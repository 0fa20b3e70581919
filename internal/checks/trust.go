package checks

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"git-receipts/internal/config"
	"git-receipts/internal/files"
	"git-receipts/internal/hint"
	"git-receipts/notes"
)

// defaultSigners is the signers file of a project that names none yet.
const defaultSigners = ".receipts-signers"

// Trusted is what Trust did.
type Trusted struct {
	Signers string // the file's name
	Actor   string
	KeyFile string // set if this clone was newly told to sign with it
	Added   bool   // false if the key was listed already
}

// Trust lists the user's key in the signers file, and names that file in the
// config. The key is keyFile if given, else git's, else the user's usual one.
func (p *Project) Trust(keyFile string) (done Trusted, err error) {
	configPath := filepath.Join(p.Repo.Root, config.FileName)
	file, err := config.Read(configPath, config.FileName)
	if file == nil {
		return done, cmp.Or(err, ErrNoChecks)
	}
	done = Trusted{Signers: cmp.Or(file.Signers, defaultSigners), Actor: p.complete(notes.Who{}).Actor}
	key, err := notes.SigningKey(p.Repo)
	if keyFile != "" || errors.Is(err, notes.ErrNoKey) {
		done.KeyFile, err = chooseKey(keyFile)
		key = notes.KeyAt(done.KeyFile)
	}
	if err != nil {
		return done, err
	}
	public, err := key.Public()
	if err == nil {
		done.Added, err = addSigner(filepath.Join(p.Repo.Root, done.Signers), done, public)
	}
	if err == nil && done.KeyFile != "" {
		_, err = p.Repo.Run("config", notes.KeySetting, done.KeyFile)
	}
	if err == nil && file.Signers == "" {
		err = config.SetSigners(configPath, done.Signers)
	}
	return done, err
}

// chooseKey prefers the private half of a pair, which signs without an agent.
func chooseKey(given string) (string, error) {
	home, _ := os.UserHomeDir()
	candidates := []string{home + "/.ssh/id_ed25519", home + "/.ssh/id_ecdsa", home + "/.ssh/id_rsa"}
	if given != "" {
		candidates = []string{strings.TrimSuffix(given, ".pub"), given}
	}
	for _, candidate := range candidates {
		if _, err := os.Stat(candidate); err == nil {
			return filepath.Abs(candidate)
		}
	}
	if given != "" {
		return "", fmt.Errorf("there is no key at %q", given)
	}
	return "", hint.With(errors.New("found no SSH key to sign with"), "ssh-keygen -t ed25519 && git receipts trust")
}

func addSigner(path string, who Trusted, public string) (added bool, err error) {
	data, err := readSigners(path)
	if err != nil {
		return false, err
	}
	signers, err := notes.ParseSigners(who.Signers, data)
	if err != nil {
		return false, err
	}
	switch listed, revoked := signers.Lists(public); {
	case revoked:
		return false, hint.With(fmt.Errorf("%s has revoked this key", who.Signers), "git receipts trust --key NEW_KEY")
	case listed:
		return false, nil
	}
	content, newline := string(data), "\n"
	if strings.Contains(content, "\r\n") {
		newline = "\r\n"
	}
	if content != "" && !strings.HasSuffix(content, "\n") {
		content += newline
	}
	principal := strings.Join(strings.FieldsFunc(who.Actor, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`",#!`, r) }), "_")
	content += fmt.Sprintf("%s namespaces=%q %s%s", cmp.Or(strings.TrimLeft(principal, "@"), "unnamed"), notes.Namespace, public, newline)
	return true, files.Write(path, []byte(content), 0o666)
}
