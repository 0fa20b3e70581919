package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"git-receipts/internal/files"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
	"git-receipts/internal/userfile"
)

// A hook that we displace is parked under its own name in a twin of the hooks
// folder, with links to its neighbours. Hooks find their work from their own
// path in many ways, and this keeps all of them right.
const parkingSuffix = ".before-receipts"

func parkedHook(dir string) string { return filepath.Join(dir+parkingSuffix, hookName) }

func (s *site) addCloneHook(standAside bool) {
	path := slot(s.dir)
	current := read(path)
	if isLefthookHook(current) && s.lefthookConfigs() != nil {
		return
	}
	gitDir, _ := filepath.Rel(userfile.Resolve(s.dir), userfile.Resolve(s.repo.CommonDir))
	script := hookScript{
		next:       `"${here%/}` + parkingSuffix + "/" + hookName + `"`,
		gitDir:     `"$here"/` + text.Quote(gitDir),
		removal:    `$([ -x "$next" ] && echo "mv '$next'" || echo rm) '$0'`,
		standAside: standAside,
	}.String()
	create := func() error { return userfile.Write(path, []byte(script), 0o755) }
	switch ours, _ := writtenByUs(current); {
	case ours && !executable(path):
		s.plan("update", s.show(path), "make it executable", func() error { return errors.Join(create(), os.Chmod(path, 0o755)) })
	case ours || !files.Exists(path):
		s.write(path, script, "", 0o755)
	default:
		s.plan("move", s.show(path)+" to "+s.show(parkedHook(s.dir)), "it still runs, after the gate", func() error { return park(path) })
		s.plan("create", s.show(path), "", create)
	}
}

func park(path string) error {
	dir := filepath.Dir(path)
	parked := parkedHook(dir)
	neighbours, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(parked), 0o777); err != nil {
		return err
	}
	for _, neighbour := range neighbours {
		name := neighbour.Name()
		link := filepath.Join(filepath.Dir(parked), name)
		if name == hookName || name == filepath.Base(path) || strings.HasSuffix(name, ".sample") || files.Exists(link) {
			continue
		}
		if err := os.Symlink(filepath.Join("..", filepath.Base(dir), name), link); err != nil {
			return err
		}
	}
	// Another tool wrote over our hook, and so displaced the one parked earlier.
	if files.Exists(parked) && read(parked) != read(path) {
		if err := os.Rename(parked, freeName(parked)); err != nil {
			return err
		}
	}
	return os.Rename(path, parked)
}

func freeName(path string) string {
	for n := 1; ; n++ {
		if name := fmt.Sprintf("%s.%d", path, n); !files.Exists(name) {
			return name
		}
	}
}

// removeCloneHook takes our hook out of dir, wherever pre-commit or lefthook has
// moved it, and puts the parked hook in its place.
func (s *site) removeCloneHook(dir string) error {
	parked := parkedHook(dir)
	waiting := files.Exists(parked)
	restore := func(path string) {
		waiting = false
		s.plan("move", s.show(parked)+" to "+s.show(path), "", func() error { return unpark(parked, path) })
	}
	for _, suffix := range []string{"", ".legacy", ".old"} {
		path := filepath.Join(dir, hookName+suffix)
		switch ours, edited := writtenByUs(read(path)); {
		case edited:
			return hint.With(fmt.Errorf("%s was edited after it was installed", s.show(path)),
				"keep what you added, delete the file, and run: git receipts uninstall git")
		case ours && waiting:
			restore(path)
		case ours:
			s.remove(path, "")
		}
	}
	if waiting && !files.Exists(slot(dir)) {
		restore(slot(dir))
	}
	return nil
}

// unpark also clears away the links and, if that empties it, the twin folder.
func unpark(parked, path string) error {
	if err := os.Rename(parked, path); err != nil {
		return err
	}
	twin := filepath.Dir(parked)
	entries, _ := os.ReadDir(twin)
	for _, entry := range entries {
		link := filepath.Join(twin, entry.Name())
		if target, _ := os.Readlink(link); target == filepath.Join("..", filepath.Base(filepath.Dir(path)), entry.Name()) {
			_ = os.Remove(link)
		}
	}
	_ = os.Remove(twin)
	return nil
}
