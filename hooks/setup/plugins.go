package setup

import (
	"bytes"
	"embed"
	"errors"
	"path/filepath"

	"git-receipts/internal/files"
)

//go:embed plugins/*.py plugins/*.js plugins/*.yaml plugins/gitignore
var plugins embed.FS

// ownMark is in every plugin file, and shows that it is ours to replace.
const ownMark = "Written by `git receipts install`"

// pluginFile is the part that puts an embedded file at path.
func pluginFile(source string, path ...string) part {
	ours := func(content []byte) bool { return bytes.Contains(content, []byte(ownMark)) }
	return part{
		path:  filepath.Join(path...),
		whole: true,
		add: func(content []byte) ([]byte, error) {
			if content != nil && !ours(content) {
				return nil, errors.New("a file of that name exists, and git-receipts did not write it")
			}
			return plugins.ReadFile("plugins/" + source)
		},
		remove: func(content []byte) ([]byte, error) {
			if ours(content) {
				return nil, nil
			}
			return content, nil
		},
	}
}

func opencodeParts(at place) []part {
	return []part{pluginFile("opencode.js", at.path(".opencode", "plugins/git-receipts.js"))}
}

func hermesParts(at place) []part {
	const name = "git-receipts"
	dir := filepath.Join(at.dir, "plugins", name)
	enabled := listItem{syntax: yamlSyntax{}, key: "enabled", item: name}
	return []part{
		pluginFile("_relay.py", dir, "_relay.py"),
		pluginFile("hermes_plugin.py", dir, "__init__.py"),
		pluginFile("hermes.yaml", dir, "plugin.yaml"),
		{path: filepath.Join(at.dir, "config.yaml"), add: enabled.add, remove: enabled.remove},
	}
}

func gptmeParts(at place) []part {
	const name = "git_receipts"
	dir := at.path(".gptme", "plugins/"+name)
	config, folder := filepath.Join(at.dir, "config.toml"), "~/.config/gptme"
	if !at.user {
		config, folder = filepath.Join(at.dir, "gptme.toml"), ".gptme"
		// gptme reads this one only if the first is absent.
		if other := filepath.Join(at.dir, ".github", "gptme.toml"); files.Exists(other) && !files.Exists(config) {
			config = other
		}
	}
	paths := listItem{syntax: tomlSyntax{}, key: "paths", item: folder + "/plugins/" + name}
	// An empty list enables every plugin, so ours only joins one that is in use.
	enabled := listItem{syntax: tomlSyntax{}, key: "enabled", item: name, onlyJoin: true}
	return []part{
		pluginFile("gitignore", dir, ".gitignore"),
		pluginFile("__init__.py", dir, "__init__.py"),
		pluginFile("_relay.py", dir, "hooks", "_relay.py"),
		pluginFile("gptme_plugin.py", dir, "hooks", "plugin.py"),
		{path: config, add: both(paths.add, enabled.add), remove: both(paths.remove, enabled.remove)},
	}
}

func both(first, second func([]byte) ([]byte, error)) func([]byte) ([]byte, error) {
	return func(content []byte) ([]byte, error) {
		content, err := first(content)
		if err != nil {
			return nil, err
		}
		return second(content)
	}
}
