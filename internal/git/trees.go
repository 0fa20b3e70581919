package git

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Mode is the type and permission of a tree entry.
type Mode uint32

// The modes that git writes.
const (
	ModeTree       Mode = 0o040000
	ModeFile       Mode = 0o100644
	ModeExecutable Mode = 0o100755
	ModeSymlink    Mode = 0o120000
	ModeSubmodule  Mode = 0o160000
)

// Entry is one name in a tree.
type Entry struct {
	Name string
	Mode Mode
	Raw  string // the ID in bytes, which large trees need no copy of
}

// NewEntry returns the entry for an object with the hexadecimal id.
func NewEntry(name string, mode Mode, id string) Entry {
	raw, _ := hex.DecodeString(id) // IDs come from git or from Format.Hash
	return Entry{name, mode, string(raw)}
}

// ID returns the entry's object ID.
func (e Entry) ID() string { return hex.EncodeToString([]byte(e.Raw)) }

// IsTree reports whether the entry is a folder.
func (e Entry) IsTree() bool { return e.Mode == ModeTree }

// IsFile reports whether the entry is a plain file, executable or not.
func (e Entry) IsFile() bool { return e.Mode&^0o777 == ModeFile&^0o777 }

// CompareEntries gives git's order, in which a folder's name ends with a slash.
func CompareEntries(a, b Entry) int {
	n := min(len(a.Name), len(b.Name))
	return cmp.Or(strings.Compare(a.Name[:n], b.Name[:n]), cmp.Compare(a.byteAt(n), b.byteAt(n)))
}

func (e Entry) byteAt(i int) byte {
	switch {
	case i < len(e.Name):
		return e.Name[i]
	case e.IsTree():
		return '/'
	}
	return 0
}

// Trees reads trees from a store, remembers them, and holds new objects in
// memory until they are written, if ever. The ID "" is the empty tree. Its
// methods may be called concurrently.
type Trees struct {
	Format  Format
	objects func() Objects

	mu    sync.Mutex
	known map[string][]Entry
	made  map[string]Object
	queue []Object // made and not yet written, each after those that it names
}

// NewTrees returns an empty cache over a store, which it opens at first need.
func NewTrees(format Format, objects func() Objects) *Trees {
	return &Trees{Format: format, objects: objects, known: map[string][]Entry{}, made: map[string]Object{}}
}

// Trees returns an empty cache over the repository's store.
func (r *Repo) Trees() *Trees { return NewTrees(r.Format, r.Objects) }

// maxKnownTrees bounds the memory of a walk over a long history.
const maxKnownTrees = 1 << 14

// Read returns a tree's entries, which the caller must not change.
func (t *Trees) Read(id string) ([]Entry, error) {
	t.mu.Lock()
	entries, ok := t.known[id]
	t.mu.Unlock()
	if ok || id == "" {
		return entries, nil
	}
	entries, err := t.ReadOnce(id)
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.known) == maxKnownTrees {
		clear(t.known)
	}
	t.known[id] = entries
	return entries, nil
}

// ReadOnce is Read for a walk that will not come back: it remembers nothing, and
// the entries are the caller's.
func (t *Trees) ReadOnce(id string) ([]Entry, error) {
	object, err := t.Object(id, KindTree, NoLimit)
	if err != nil {
		return nil, err
	}
	entries, ok := parseTree(string(object.Data), t.Format.Size())
	if !ok {
		return nil, fmt.Errorf("tree %s is corrupt", id)
	}
	return entries, nil
}

func parseTree(data string, idSize int) ([]Entry, bool) {
	entries := make([]Entry, 0, min(strings.Count(data, " "), len(data)/idSize)) // each has a space after its mode
	for data != "" {
		header, rest, _ := strings.Cut(data, "\x00")
		digits, name, _ := strings.Cut(header, " ")
		mode, err := strconv.ParseUint(digits, 8, 32)
		if err != nil || name == "" || len(rest) < idSize {
			return nil, false
		}
		entries = append(entries, Entry{name, Mode(mode), rest[:idSize]})
		data = rest[idSize:]
	}
	return entries, true
}

// Object returns an object of the given kind, from memory or from the store.
func (t *Trees) Object(id string, kind Kind, limit int64) (Object, error) {
	t.mu.Lock()
	object, ok := t.made[id]
	t.mu.Unlock()
	if !ok {
		var err error
		if object, err = t.objects().Read(id, limit); err != nil {
			return Object{}, err
		}
	}
	if object.Kind != kind {
		return Object{}, fmt.Errorf("%s is a %s, not a %s", id, object.Kind, kind)
	}
	return object, nil
}

// Find returns the entry at a slash-separated path, or the zero Entry.
func (t *Trees) Find(root, path string) (Entry, error) {
	name, rest, nested := strings.Cut(path, "/")
	entries, err := t.Read(root)
	at := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == name })
	switch {
	case at < 0 || (nested && !entries[at].IsTree()):
		return Entry{}, err
	case nested:
		return t.Find(entries[at].ID(), rest)
	}
	return entries[at], nil
}

// Make returns the ID of a tree of the entries, which it sorts in place.
func (t *Trees) Make(entries []Entry) string {
	slices.SortFunc(entries, CompareEntries)
	return t.Add(EncodeTree(entries))
}

// EncodeTree returns the tree of entries that are already in order.
func EncodeTree(entries []Entry) Object {
	data := make([]byte, 0, len(entries)*64)
	for _, e := range entries {
		data = append(strconv.AppendUint(data, uint64(e.Mode), 8), ' ')
		data = append(append(append(data, e.Name...), 0), e.Raw...)
	}
	return Object{KindTree, data}
}

// Add holds an object in memory and returns its ID.
func (t *Trees) Add(object Object) string {
	id := t.Format.Hash(object)
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, held := t.made[id]; !held {
		t.made[id], t.queue = object, append(t.queue, object)
	}
	return id
}

// Flush writes the objects held in memory to the store, in the order they were
// made, so that a crash leaves none that names a missing one.
func (t *Trees) Flush() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.objects().Write(t.queue); err != nil {
		return err
	}
	clear(t.made)
	t.queue = nil
	return nil
}
