package install

import (
	"errors"
	"reflect"
	"strings"

	"git-receipts/internal/text"
	"git-receipts/internal/userfile"
)

var errInexact = errors.New("cannot add a script without changing other settings")

// withLefthookEntry adds the gate's script to lefthook's YAML, and keeps every
// byte that was there. It splices lines, and then proves by decoding that the
// entry is the only difference.
func withLefthookEntry(content string) (string, error) {
	if _, err := decodeYAML(content); err != nil {
		return "", err
	}
	lines := splitLines(content)
	at, indent := len(lines), ""
	keys := []string{hookName, "scripts", lefthookScriptName}
	for from := 0; len(keys) > 1; keys = keys[1:] {
		line := findKey(lines, from, indent, keys[0])
		if line < 0 {
			break
		}
		at, from, indent = line+1, line+1, childIndent(lines[line+1:], indent)
	}
	var body, nesting string
	for _, key := range keys {
		body, nesting = body+nesting+key+":\n", nesting+"  "
	}
	body += nesting + "runner: sh\n" + nesting + "use_stdin: true"
	edited := withBlock(lines, at, indent, userfile.LineEnd([]byte(content)), body)
	settings, _ := decodeYAML(edited)
	if dig(settings, hookName, "scripts", lefthookScriptName) == nil || !sameButForEntry(content, edited) || withoutBlock(edited) != content {
		return "", errInexact
	}
	return edited, nil
}

// findKey returns the line that opens key in the mapping that starts at from,
// or -1.
func findKey(lines []string, from int, indent, key string) int {
	for i := from; i < len(lines); i++ {
		switch lead, code := splitYAML(lines[i]); {
		case code == "":
		case len(lead) < len(indent):
			return -1
		case lead == indent && (code == key+":" || code == `"`+key+`":` || code == "'"+key+"':"):
			return i
		}
	}
	return -1
}

// childIndent returns the indentation for what is under a key at indent.
func childIndent(after []string, indent string) string {
	for _, line := range after {
		if lead, code := splitYAML(line); code != "" && len(lead) > len(indent) {
			return lead
		} else if code != "" {
			break
		}
	}
	return indent + "  "
}

// splitYAML returns a line's indentation, and its text without any comment.
func splitYAML(line string) (indent, code string) {
	line = string(text.TrimBOM([]byte(line)))
	rest := strings.TrimLeft(line, " ")
	code, _, _ = strings.Cut(" "+rest, " #")
	return line[:len(line)-len(rest)], strings.TrimSpace(code)
}

func decodeYAML(content string) (map[string]any, error) { return userfile.DecodeYAML([]byte(content)) }

// dig returns the mapping under a path of keys, or nil.
func dig(settings map[string]any, keys ...string) map[string]any {
	for _, key := range keys {
		settings, _ = settings[key].(map[string]any)
	}
	return settings
}

// sameButForEntry reports whether two documents agree on all but the gate's script.
func sameButForEntry(a, b string) bool {
	first, errFirst := settingsButEntry(a)
	second, errSecond := settingsButEntry(b)
	return errFirst == nil && errSecond == nil && (len(first)+len(second) == 0 || reflect.DeepEqual(first, second))
}

func settingsButEntry(content string) (map[string]any, error) {
	settings, err := decodeYAML(content)
	hook := dig(settings, hookName)
	delete(dig(hook, "scripts"), lefthookScriptName)
	deleteIfEmpty(hook, "scripts")
	deleteIfEmpty(settings, hookName)
	return settings, err
}

func deleteIfEmpty(settings map[string]any, key string) {
	if mapping, ok := settings[key].(map[string]any); settings[key] == nil || ok && len(mapping) == 0 {
		delete(settings, key)
	}
}
