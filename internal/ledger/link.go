package ledger

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
)

// link is a line's place in its chain. The zero link comes before any line.
type link struct {
	chain string // random, and the same for every line of a chain
	seq   int64  // counts from 1, across rotations
	hash  string
}

const (
	chainDigits = 12
	hashDigits  = 32
	// A line ends with these two members. The hash covers all that precedes it.
	prevMember = `, "prev": "`
	linkMember = `, "link": "`
)

func (k link) String() string {
	return k.chain + ":" + strconv.FormatInt(k.seq, 10) + ":" + k.hash
}

// parseLink returns the zero link for anything but a link's String.
func parseLink(s string) link {
	chain, rest, _ := strings.Cut(s, ":")
	number, hash, _ := strings.Cut(rest, ":")
	seq, err := strconv.ParseInt(number, 10, 62)
	if err != nil || seq < 1 || len(chain) != chainDigits || len(hash) != hashDigits {
		return link{}
	}
	return link{chain, seq, hash}
}

// seal ends line as the one after k, and returns it with its own link.
func (k link) seal(line object) ([]byte, link) {
	next := link{chain: k.chain, seq: k.seq + 1}
	if k.seq == 0 {
		next.chain = strings.ToLower(rand.Text()[:chainDigits])
	}
	line = append(line, prevMember+k.hash+`"`+linkMember+next.String()...)
	next.hash = digest(line)
	return append(line, next.hash+"\"}\n"...), next
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:hashDigits/2])
}

// sealed is what the end of a chained line says.
type sealed struct {
	link
	prev    string // the hash of the line before
	covered []byte // what the hash was taken over
}

// unseal reads the end of a line, without checking its hash.
func unseal(line []byte) (sealed, bool) {
	const longest = 160 // both members fit in this many bytes
	body, ok := bytes.CutSuffix(line, []byte(`"}`))
	if !ok {
		return sealed{}, false
	}
	end := string(body[max(0, len(body)-longest):])
	at := strings.LastIndex(end, prevMember)
	if at < 0 {
		return sealed{}, false
	}
	prev, own, _ := strings.Cut(end[at+len(prevMember):], `"`+linkMember)
	k := parseLink(own)
	if k.seq == 0 {
		return sealed{}, false
	}
	return sealed{k, prev, body[:len(body)-hashDigits]}, true
}

func (s sealed) intact() bool { return digest(s.covered) == s.hash }

// lastLink returns the link of the last chained line among lines.
func lastLink(lines []byte) link {
	for len(lines) > 0 {
		at := bytes.LastIndexByte(lines, '\n')
		if s, ok := unseal(bytes.TrimSpace(lines[at+1:])); ok {
			return s.link
		}
		lines = lines[:max(at, 0)]
	}
	return link{}
}
