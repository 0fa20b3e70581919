package git

import (
	"cmp"
	"strings"
)

// Edits maps slash-separated paths to what they should hold. Names in the
// entries are ignored, and the zero Entry deletes a file.
type Edits map[string]Entry

// Edit returns the tree that results from applying edits to root. Folders that
// become empty vanish, and a new file replaces a folder, or the reverse.
func (t *Trees) Edit(root string, edits Edits) (string, error) {
	id, err := t.edit(root, edits)
	if id == "" && err == nil {
		id = t.Make(nil)
	}
	return id, err
}

func (t *Trees) edit(root string, edits Edits) (string, error) {
	if len(edits) == 0 {
		return root, nil
	}
	old, err := t.Read(root)
	if err != nil {
		return "", err
	}
	byName := make(map[string]Entry, len(old)+len(edits))
	for _, entry := range old {
		byName[entry.Name] = entry
	}
	below := map[string]Edits{}
	for path, entry := range edits {
		if name, rest, nested := strings.Cut(path, "/"); nested {
			if below[name] == nil {
				below[name] = Edits{}
			}
			below[name][rest] = entry
		} else if entry.Mode != 0 || !byName[name].IsTree() {
			byName[name] = entry
		}
	}
	for name, nested := range below {
		id, err := t.edit(byName[name].treeID(), nested)
		if err != nil {
			return "", err
		}
		if id != "" {
			byName[name] = NewEntry(name, ModeTree, id)
		} else if byName[name].IsTree() {
			delete(byName, name)
		}
	}
	entries := make([]Entry, 0, len(byName))
	for name, entry := range byName {
		if entry.Mode != 0 {
			entries = append(entries, Entry{name, entry.Mode, entry.Raw})
		}
	}
	if len(entries) == 0 {
		return "", nil
	}
	return t.Make(entries), nil
}

// treeID returns the entry's ID if it is a folder, and the empty tree otherwise.
func (e Entry) treeID() string {
	if e.IsTree() {
		return e.ID()
	}
	return ""
}

// Diff returns the edits, file by file, that turn one tree into another.
func (t *Trees) Diff(from, to string) (Edits, error) {
	edits := Edits{}
	return edits, t.diff(from, to, "", edits)
}

func (t *Trees) diff(from, to, prefix string, edits Edits) error {
	if from == to {
		return nil
	}
	before, errBefore := t.Read(from)
	after, errAfter := t.Read(to)
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return err
	}
	for len(before)+len(after) > 0 {
		var was, is Entry
		order := len(after) - len(before) // right when either has run out
		if len(before) > 0 && len(after) > 0 {
			order = CompareEntries(before[0], after[0])
		}
		if order <= 0 {
			was, before = before[0], before[1:]
		}
		if order >= 0 {
			is, after = after[0], after[1:]
		}
		switch {
		case was == is:
		case was.IsTree() || is.IsTree():
			if err := t.diff(was.treeID(), is.treeID(), prefix+cmp.Or(was.Name, is.Name)+"/", edits); err != nil {
				return err
			}
		default:
			edits[prefix+cmp.Or(was.Name, is.Name)] = is
		}
	}
	return nil
}
