package tree

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"git-receipts/internal/git"
)

// The layout of an index entry, from gitformat-index(5).
const (
	atCtime, atMtime, atInode, atMode, atSize, statSize = 0, 8, 20, 24, 36, 40

	flagAssumeUnchanged = 0x8000
	flagExtended        = 0x4000
	flagStage           = 0x3000
	stageOurs           = 0x2000
	flagSkipWorktree    = 0x4000 << 16
	flagIntentToAdd     = 0x2000 << 16
	maxNameLength       = 0xfff
)

// entry is one path in the index.
type entry struct {
	path  string
	fixed string // the stat data and the object ID, as stored
	flags uint32 // the extended flags are in the high half
}

func (e *entry) field(at int) uint32 {
	s := e.fixed[at : at+4]
	return uint32(s[0])<<24 | uint32(s[1])<<16 | uint32(s[2])<<8 | uint32(s[3])
}

func (e *entry) mode() git.Mode { return git.Mode(e.field(atMode)) }

func (e *entry) treeEntry(name string) git.Entry {
	return git.Entry{Name: name, Mode: e.mode(), Raw: e.fixed[statSize:]}
}

// staged reports whether git write-tree would take the entry as it stands.
func (e *entry) staged() bool { return e.flags&(flagStage|flagIntentToAdd) == 0 }

// hidden reports whether git add passes over the entry, whatever the disk holds.
func (e *entry) hidden() bool { return e.flags&(flagAssumeUnchanged|flagSkipWorktree) != 0 }

// withoutStat returns the entry with no stat data but its mode, so that git must
// read the file.
func (e *entry) withoutStat() entry {
	blank := strings.Repeat("\x00", statSize)
	return entry{e.path, blank[:atMode] + e.fixed[atMode:atMode+4] + blank[atMode+4:] + e.fixed[statSize:], e.flags}
}

// index is the content of an index file.
type index struct {
	entries []entry
	cache   string // the cache-tree extension
	written int64  // in seconds
	partial bool   // split or sparse: some entries are stored elsewhere
}

var errIndex = errors.New("the index file is corrupt, or newer than this git-receipts can read")

// readIndex reads an index file. A missing file is an empty index.
func readIndex(path string, format git.Format) (*index, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &index{}, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() == 0 {
		return nil, errIndex
	}
	// Paths from the mapping end up in trees and messages, so it lasts as long as
	// the process. Git replaces an index and never writes into it.
	data, err := unix.Mmap(int(f.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_PRIVATE)
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	idx, err := parseIndex(data, format.Size())
	if err == nil {
		idx.written = info.ModTime().Unix()
	}
	return idx, err
}

// parseIndex keeps data, which must not change afterwards.
func parseIndex(data []byte, idSize int) (*index, error) {
	if len(data) < 12+idSize || string(data[:4]) != "DIRC" {
		return nil, errIndex
	}
	version, count := binary.BigEndian.Uint32(data[4:]), int(binary.BigEndian.Uint32(data[8:]))
	if version < 2 || version > 4 || count > len(data)/statSize {
		return nil, errIndex
	}
	idx := &index{entries: make([]entry, count)}
	rest, previous := data[12:len(data)-idSize], ""
	for i := range idx.entries {
		size := idx.entries[i].parse(rest, idSize, version, previous)
		if size == 0 || size > len(rest) {
			return nil, errIndex
		}
		rest, previous = rest[size:], idx.entries[i].path
	}
	for len(rest) >= 8 {
		name, size := string(rest[:4]), int(binary.BigEndian.Uint32(rest[4:]))
		switch {
		case size > len(rest)-8:
			return nil, errIndex
		case name == "TREE":
			idx.cache = view(rest[8 : 8+size])
		case name == "link" || name == "sdir":
			idx.partial = true
		case name[0] < 'A' || name[0] > 'Z': // only these may be ignored
			return nil, errIndex
		}
		rest = rest[8+size:]
	}
	return idx, nil
}

// parse returns the entry's size in data, or 0 if it is malformed.
func (e *entry) parse(data []byte, idSize int, version uint32, previous string) int {
	at := statSize + idSize
	if len(data) < at+4 {
		return 0
	}
	e.fixed, e.flags = view(data[:at]), uint32(binary.BigEndian.Uint16(data[at:]))
	at += 2
	if e.flags&flagExtended != 0 {
		e.flags |= uint32(binary.BigEndian.Uint16(data[at:])) << 16
		at += 2
	}
	drop := 0 // version 4 stores how much of the previous path to drop, and the new ending
	for more := version == 4; more; at++ {
		if at == len(data) || drop > len(previous) {
			return 0
		}
		drop = drop<<7 | int(data[at]&0x7f)
		more = data[at]&0x80 != 0
		if more {
			drop++
		}
	}
	length := bytes.IndexByte(data[at:], 0)
	if length < 0 || drop > len(previous) {
		return 0
	}
	e.path = view(data[at : at+length])
	if version < 4 {
		return (at + length + 8) &^ 7
	}
	e.path = previous[:len(previous)-drop] + e.path
	return at + length + 1
}

// view spares a large index its copy.
func view(data []byte) string {
	return unsafe.String(unsafe.SliceData(data), len(data))
}

// encodeIndex returns a version 2 index of the entries, without their flags.
func encodeIndex(entries []entry, format git.Format) []byte {
	data := binary.BigEndian.AppendUint32([]byte("DIRC\x00\x00\x00\x02"), uint32(len(entries)))
	for _, e := range entries {
		start := len(data)
		data = binary.BigEndian.AppendUint16(append(data, e.fixed...), uint16(min(len(e.path), maxNameLength)))
		data = append(data, e.path...)
		data = append(data, make([]byte, 8-(len(data)-start)%8)...)
	}
	return format.AppendChecksum(data)
}

// span returns how many of the sorted entries, from the first on, start with prefix.
func span(entries []entry, prefix string) int {
	low, high := 0, len(entries)
	for low < high {
		if middle := (low + high) / 2; strings.HasPrefix(entries[middle].path, prefix) {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}
