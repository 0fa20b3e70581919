package userfile

import (
	"bytes"
	"fmt"

	"github.com/goccy/go-yaml"

	"git-receipts/internal/text"
)

// LineEnd returns the line end that additions to content should have.
func LineEnd(content []byte) string {
	if bytes.Contains(content, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// DecodeYAML reads a YAML mapping, however it was saved. Values are left untyped
// because the decoder panics on a tagged empty value where a slice is wanted.
func DecodeYAML(content []byte) (settings map[string]any, err error) {
	content = bytes.ReplaceAll(text.TrimBOM(content), []byte("\r\n"), []byte("\n"))
	if err := yaml.Unmarshal(content, &settings); err != nil {
		return nil, fmt.Errorf("it is not YAML: %s", yaml.FormatError(err, false, false))
	}
	return settings, nil
}
