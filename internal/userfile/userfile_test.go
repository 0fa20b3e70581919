package userfile

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"git-receipts/internal/files"
	"git-receipts/internal/gittest"
)

func TestWriteKeepsALinkToAFileThatIsNotThereYet(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	link := filepath.Join(dir, "link")
	gittest.Must(t, os.Symlink("dotfiles/settings", link))
	gittest.Must(t, Write(link, []byte("x"), 0o600))
	if got, err := Read(dir+"/dotfiles/settings", 9); string(got) != "x" || !IsLink(link) {
		t.Errorf("read %q, %v", got, err)
	}
}

func TestWriteClearsOnlyItsOwnLeftovers(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	stays := map[string]bool{".a.json5577006791947779410": false, ".a.json20270102": true, ".a.json.swp": true, ".b.json5577006791947779410": true}
	for name := range stays {
		gittest.Must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	gittest.Must(t, Write(dir+"/a.json", nil, 0o600))
	for name, want := range stays {
		if files.Exists(filepath.Join(dir, name)) != want {
			t.Errorf("%s: want it kept: %v", name, want)
		}
	}
}

func TestReadRefusesAPipeAtOnce(t *testing.T) {
	t.Parallel()
	pipe := filepath.Join(t.TempDir(), "pipe")
	gittest.Must(t, syscall.Mkfifo(pipe, 0o600))
	if _, err := Read(pipe, 9); err == nil {
		t.Error("read a pipe")
	}
}

func FuzzDecodeYAML(f *testing.F) {
	for _, seed := range []string{"a: !!x", "!!x", "a:\n  b: !!seq\n", "<<: !!x", "\ufeffa: [1]\r\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		if settings, err := DecodeYAML(content); err != nil && settings != nil {
			t.Errorf("%v with %v", settings, err)
		}
	})
}
