package scope

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/goccy/go-yaml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"git-receipts/internal/files"
)

const maxManifest = 64 << 10

// A manifest is a parsed scope.yaml. The zero manifest permits nothing, and only warns.
type manifest struct {
	block  bool
	scopes map[string][]string
}

// Path returns where the manifest is. It need not exist.
func Path() string {
	path := os.Getenv("GPTME_SCOPE_MANIFEST")
	if path == "" {
		path = "~/.config/gptme/scope.yaml"
	}
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(os.Getenv("HOME"), rest)
	}
	return path
}

// load reads the manifest. A missing one is empty, and so is a broken one, with the error.
func load() (manifest, error) {
	data, err := files.Read(Path(), maxManifest)
	if errors.Is(err, fs.ErrNotExist) {
		return manifest{}, nil
	} else if err != nil {
		return manifest{}, err
	}
	return parse(data)
}

func parse(data []byte) (manifest, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return manifest{}, err
	}
	var file struct {
		Action string         `yaml:"violation_action"`
		Scopes map[string]any `yaml:"scopes"`
	}
	// YAML takes neither a tab nor a no-break space for a space, and no value here can hold one.
	spaced := strings.NewReplacer("\t", "    ", "\u00a0", " ").Replace(string(data))
	if err := yaml.Unmarshal([]byte(spaced), &file); err != nil {
		return manifest{}, errors.New(yaml.FormatError(err, false, false))
	}
	m := manifest{scopes: map[string][]string{}}
	switch action := strings.ToLower(strings.TrimSpace(file.Action)); action {
	case "", "warn", "block":
		m.block = action == "block"
	default:
		return manifest{}, fmt.Errorf("violation_action is %q, not warn or block", file.Action)
	}
	for name, list := range file.Scopes {
		m.scopes[name] = globs(list)
	}
	return m, nil
}

// globs returns a list's patterns. One may be written without a list.
func globs(value any) (patterns []string) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		if pattern, ok := item.(string); ok {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}
