package install

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"git-receipts/internal/files"
	"git-receipts/internal/hint"
	"git-receipts/internal/userfile"
)

// The gate is one of lefthook's scripts, never a command: lefthook skips
// commands when it sees no changed file, as for a tag or another branch.
const (
	lefthookScriptName = "receipts.sh"
	lefthookScript     = shebang + blockStart + "\nif " + entryApplies + "; then\n  exec " + gateCall + "\nfi\n" + blockEnd + "\n"
)

func isLefthookHook(script string) bool { return strings.Contains(script, "call_lefthook") }

// lefthookConfig is a file of lefthook's settings, which may not exist yet.
type lefthookConfig struct {
	path  string
	local bool // the user's own, which lefthook merges into the project's
}

// lefthookConfigs returns the project's settings and then the user's, or nil if
// lefthook is not used here.
func (s *site) lefthookConfigs() []lefthookConfig {
	find := func(name string) string {
		for _, extension := range []string{".yml", ".yaml", ".json", ".jsonc", ".toml"} {
			for _, prefix := range []string{"", ".", ".config/"} {
				if path := filepath.Join(s.repo.Root, prefix+name+extension); s.repo.Root != "" && files.Exists(path) {
					return path
				}
			}
		}
		return ""
	}
	project, local := find("lefthook"), find("lefthook-local")
	switch {
	case project != "":
		stem := strings.TrimSuffix(project, filepath.Ext(project))
		return []lefthookConfig{{project, false}, {cmp.Or(local, stem+"-local.yml"), true}}
	case local != "":
		return []lefthookConfig{{local, true}}
	}
	return nil
}

func (c lefthookConfig) isYAML() bool {
	return filepath.Ext(c.path) == ".yml" || filepath.Ext(c.path) == ".yaml"
}

func (s *site) lefthookScriptPath(c lefthookConfig) string {
	key, dir := "source_dir", ".lefthook"
	if c.local {
		key, dir = "source_dir_local", ".lefthook-local"
	}
	settings, _ := decodeYAML(read(c.path))
	if chosen, ok := settings[key].(string); ok && filepath.IsLocal(chosen) {
		dir = chosen
	}
	return filepath.Join(s.repo.Root, dir, hookName, lefthookScriptName)
}

// lefthookEntry returns the gate's settings and the file that holds them; the
// settings are nil if none does.
func (s *site) lefthookEntry() (map[string]any, lefthookConfig) {
	for _, c := range s.lefthookConfigs() {
		settings, _ := decodeYAML(read(c.path))
		if entry := dig(settings, hookName, "scripts", lefthookScriptName); entry != nil {
			return entry, c
		}
	}
	return nil, lefthookConfig{}
}

// addToLefthook edits the project's settings if it can do so exactly, and
// otherwise the user's.
func (s *site) addToLefthook() error {
	if entry, c := s.lefthookEntry(); entry != nil {
		if script := s.lefthookScriptPath(c); !files.Exists(script) {
			s.write(script, lefthookScript, commitNote, 0o755)
		}
		return nil
	}
	configs := s.lefthookConfigs()
	for _, c := range configs {
		if !c.isYAML() {
			continue
		}
		content, err := readToEdit(c.path)
		if err != nil {
			return err
		}
		edited, err := withLefthookEntry(content)
		if errors.Is(err, errInexact) {
			continue
		} else if err != nil {
			return hint.With(fmt.Errorf("%s: %w", s.show(c.path), err), "mend it, and run: git receipts install git")
		}
		s.write(s.lefthookScriptPath(c), lefthookScript, commitNote, 0o755)
		s.write(c.path, edited, commitNote, 0o666)
		return nil
	}
	if configs == nil {
		return nil
	}
	return hint.With(fmt.Errorf("%s: %w", s.show(configs[0].path), errInexact),
		"give lefthook a pre-push script, with use_stdin: true, that runs: "+gateCall)
}

func (s *site) removeFromLefthook() error {
	for _, c := range s.lefthookConfigs() {
		content := read(c.path)
		rest := withoutBlock(content)
		switch {
		case rest == content:
			continue
		case !sameButForEntry(content, rest):
			return hint.With(fmt.Errorf("%s has settings of yours in or under the git-receipts lines", s.show(c.path)),
				"delete its "+lefthookScriptName+" entry and both git-receipts comments, and run: git receipts uninstall git")
		case rest == "" && c.local:
			s.remove(c.path, "")
		default:
			s.write(c.path, rest, "", 0o666)
		}
		if script := s.lefthookScriptPath(c); withoutBlock(read(script)) == shebang {
			s.plan("remove", s.show(script), "", func() error { return userfile.Remove(script, s.repo.Root) })
		}
	}
	return nil
}
