package git

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"math"
	"strings"
)

// Objects reads and writes a repository's objects and refs. Its methods may be
// called concurrently.
type Objects interface {
	// Name says which implementation this is.
	Name() string
	// Read fails with ErrNoObject, or with files.ErrTooLarge past limit bytes.
	Read(id string, limit int64) (Object, error)
	// Write stores the objects under the IDs that Format.Hash gives them.
	Write(objects []Object) error
	// Ref returns the ID that the full ref name holds, or "" if it is absent.
	Ref(name string) (string, error)
	// Swap moves the ref from one ID, or from "" if it is absent, to another. It
	// logs the move, whatever the settings say, and runs no hook.
	// It fails with ErrRefMoved or ErrRefLocked if another writer came first.
	Swap(name, from, to string) error
	Close()
}

// Failures of Objects that callers act on.
var (
	ErrNoObject  = errors.New("missing object")
	ErrRefMoved  = errors.New("another writer moved the ref")
	ErrRefLocked = errors.New("another writer has locked the ref")
)

// NoLimit lets Objects.Read return an object of any size.
const NoLimit = math.MaxInt64

// Kind is the type of an object, numbered as in a pack.
type Kind int

// The kinds of object.
const (
	KindCommit Kind = iota + 1
	KindTree
	KindBlob
	KindTag
)

var kindNames = [...]string{"", "commit", "tree", "blob", "tag"}

func (k Kind) String() string { return kindNames[k] }

// Object is an object's type and content.
type Object struct {
	Kind Kind
	Data []byte
}

// Header returns the first header of that name in a commit or a tag.
func (o Object) Header(name string) string {
	headers, _, _ := bytes.Cut(o.Data, []byte("\n\n"))
	for line := range strings.SplitSeq(string(headers), "\n") {
		if value, ok := strings.CutPrefix(line, name+" "); ok {
			return value
		}
	}
	return ""
}

// Message returns the message of a commit or a tag.
func (o Object) Message() string {
	_, message, _ := bytes.Cut(o.Data, []byte("\n\n"))
	return string(message)
}

// Format is the hash that names a repository's objects.
type Format string

// The object formats.
const (
	SHA1   Format = "sha1"
	SHA256 Format = "sha256"
)

// Size is the length of an ID in bytes.
func (f Format) Size() int {
	if f == SHA256 {
		return sha256.Size
	}
	return sha1.Size
}

func (f Format) hasher() hash.Hash {
	if f == SHA256 {
		return sha256.New()
	}
	return sha1.New()
}

// Hash returns the ID of an object.
func (f Format) Hash(object Object) string {
	sum := f.hasher()
	fmt.Fprintf(sum, "%s %d\x00", object.Kind, len(object.Data))
	sum.Write(object.Data)
	return hex.EncodeToString(sum.Sum(nil))
}

// AppendChecksum ends the content of an index or a pack.
func (f Format) AppendChecksum(data []byte) []byte {
	sum := f.hasher()
	sum.Write(data)
	return sum.Sum(data)
}

// IsID reports whether s is a whole ID.
func (f Format) IsID(s string) bool { return len(s) == 2*f.Size() && IsHex(s) }

// IsHex reports whether s holds only lower-case hexadecimal digits.
func IsHex(s string) bool {
	for i := range len(s) {
		if c := s[i]; (c < '0' || c > '9') && (c < 'a' || c > 'f') {
			return false
		}
	}
	return true
}

// IsZero reports whether id is how hooks spell "no object".
func IsZero(id string) bool { return strings.Trim(id, "0") == "" }
