package setup

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// hookSettings is a JSON file whose "hooks" member lists entries by event.
type hookSettings struct {
	entry     string // ours, as JSON
	events    []string
	comments  bool // the agent accepts comments
	bom       bool // the agent accepts a byte order mark
	versioned bool // the agent wants "version": 1
}

func (h hookSettings) at(path string) []part {
	return []part{{path: path, add: h.add, remove: h.remove}}
}

// add leaves exactly one entry of ours, the current one, under each event.
func (h hookSettings) add(content []byte) ([]byte, error) {
	doc, err := parseJSON(content, h.comments)
	if err != nil {
		return nil, err
	}
	if len(doc.bom) > 0 && !h.bom {
		return nil, errors.New("it starts with a byte order mark, which keeps the agent from reading it")
	}
	if h.versioned {
		doc.member(&doc.root, 0, "version", "1")
	}
	hooks := doc.member(&doc.root, 0, "hooks", "{}")
	if hooks.Value.Kind() != '{' {
		return nil, fmt.Errorf(`line %d: "hooks" is not an object`, doc.line(hooks))
	}
	for _, event := range h.events {
		entries := doc.member(hooks, 1, event, "[]")
		if entries.Value.Kind() != '[' {
			return nil, fmt.Errorf("line %d: %q is not a list", doc.line(entries), event)
		}
		if ours := slices.DeleteFunc(values(entries), func(v *hujson.Value) bool { return !holdsOurs(v) }); len(ours) == 1 && h.current(ours[0]) {
			continue
		}
		dropOurs(entries)
		doc.append(entries, 2, "", h.entry)
	}
	return doc.bytes(), nil
}

func (h hookSettings) current(entry *hujson.Value) bool {
	return reflect.DeepEqual(standard(entry).Value(), gjson.Parse(h.entry).Value())
}

// remove drops our entries, and the lists and objects that held nothing else.
func (h hookSettings) remove(content []byte) ([]byte, error) {
	if !strings.Contains(string(content), program) {
		return content, nil
	}
	doc, err := parseJSON(content, true)
	if err != nil {
		return nil, err
	}
	hooks := doc.root.Find("/hooks")
	emptied := func(entries *hujson.Value) bool { return dropOurs(entries) && len(values(entries)) == 0 }
	if hooks != nil && drop(hooks, emptied) && len(values(hooks)) == 0 {
		drop(&doc.root, func(v *hujson.Value) bool { return v == hooks })
	}
	return doc.bytes(), nil
}

// dropOurs takes our hooks out of an event's entries, also where they share a
// group with the user's. It reports whether there were any.
func dropOurs(entries *hujson.Value) bool {
	return drop(entries, func(entry *hujson.Value) bool {
		group := entry.Find("/hooks")
		return isOurs(entry) || group != nil && drop(group, isOurs) && len(values(group)) == 0
	})
}

func holdsOurs(entry *hujson.Value) bool {
	group := entry.Find("/hooks")
	return isOurs(entry) || group != nil && slices.ContainsFunc(values(group), isOurs)
}

// isOurs recognises a hook that does nothing but call us, whether we wrote it
// or the user did.
func isOurs(hook *hujson.Value) bool {
	fields := standard(hook)
	line := fields.Get("command").Str + fields.Get("bash").Str
	line = strings.TrimPrefix(line, "command -v "+program+" >/dev/null && ")
	line = strings.TrimSuffix(strings.TrimSuffix(line, " || true"), " || echo '{}'")
	words := strings.Fields(strings.Replace(line, "git receipts ", program+" ", 1))
	return len(words) == 3 && strings.HasSuffix("/"+words[0], "/"+program) && words[1] == "hook"
}

func standard(v *hujson.Value) gjson.Result {
	plain := v.Clone()
	plain.Standardize()
	return gjson.ParseBytes(plain.Pack())
}
