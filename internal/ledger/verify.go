package ledger

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tidwall/gjson"
)

// Fault is a way in which a ledger differs from what was written.
type Fault string

// The faults that Verify finds.
const (
	Edited     Fault = "edited"
	Dropped    Fault = "dropped"
	Reordered  Fault = "reordered"
	Repeated   Fault = "repeated"
	CutOff     Fault = "cut off"
	Unreadable Fault = "unreadable"
	Rewritten  Fault = "rewritten"
	Replaced   Fault = "replaced"
)

// Finding is something that Verify has to say about one line.
type Finding struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Fault  Fault  `json:"fault,omitempty"` // empty in a note
	Detail string `json:"detail"`
}

// Anchor is a Head that was kept outside the ledger.
type Anchor struct {
	Head   string
	Keeper string // for findings, such as "receipt 1a2b3c"
}

// Audit is the result of Verify.
type Audit struct {
	Lines     int       `json:"lines"`     // calls
	Outcomes  int       `json:"outcomes"`  // lines in the outcome file
	Unchained int       `json:"unchained"` // gptme's own lines, of which only an edit shows
	Anchors   int       `json:"anchors"`   // anchors that match a line
	Foreign   int       `json:"foreign"`   // anchors into other ledgers, or into deleted archives
	Problems  []Finding `json:"problems"`  // the first maxFindings
	More      int       `json:"more_problems"`
	Notes     []Finding `json:"notes"`
}

const maxFindings = 100

// Verify reads the whole ledger and names each line that was edited, dropped,
// reordered or cut off. Someone who rewrites the rest of the chain and its head
// to match is caught only by the anchors.
func (l *Ledger) Verify(anchors []Anchor) (Audit, error) {
	v := verifier{
		Audit:   Audit{Problems: []Finding{}, Notes: []Finding{}},
		chains:  map[string]*progress{},
		anchors: map[position][]witness{},
	}
	for _, anchor := range anchors {
		for i, head := range strings.Split(anchor.Head, headSeparator) {
			v.expect(witness{link: parseLink(head), keeper: anchor.Keeper, counted: i == 0})
		}
	}
	var err error
	if v.Lines, err = v.chain(l.calls()); err != nil {
		return Audit{}, err
	}
	if v.Outcomes, err = v.chain(l.outcomes()); err != nil {
		return Audit{}, err
	}
	v.replaced(l)
	v.finish()
	return v.Audit, nil
}

// place is a line of a file.
type place struct {
	file string
	line int
}

type verifier struct {
	Audit
	chains  map[string]*progress
	anchors map[position][]witness // those not reached yet
	at      place
	// damaged counts the bad lines since the last good chained one. Each may be
	// an entry, which is then not reported a second time as missing.
	damaged int
}

func (v *verifier) problem(at place, fault Fault, format string, args ...any) {
	if len(v.Problems) == maxFindings {
		v.More++
		return
	}
	v.Problems = append(v.Problems, Finding{at.file, at.line, fault, fmt.Sprintf(format, args...)})
}

func (v *verifier) note(format string, args ...any) {
	if len(v.Notes) < maxFindings {
		v.Notes = append(v.Notes, Finding{File: v.at.file, Line: v.at.line, Detail: fmt.Sprintf(format, args...)})
	}
}

// chain checks one chain's files and returns the number of their lines.
func (v *verifier) chain(c chain) (lines int, err error) {
	s, err := c.snapshot()
	if err != nil {
		return 0, err
	}
	defer s.close()
	v.at, v.damaged = place{file: c.path}, 0
	v.expect(witness{link: s.head, keeper: c.headPath()})
	for i := range s.files() {
		err := s.read(i, func(f *os.File, size int64) error {
			n, err := v.file(f.Name(), io.NewSectionReader(f, 0, size), s.head)
			lines += n
			return err
		})
		if err != nil {
			return 0, err
		}
	}
	v.endOfChain(s.head)
	return lines, nil
}

func (v *verifier) file(name string, r io.Reader, head link) (lines int, err error) {
	v.at = place{file: name}
	in := bufio.NewReaderSize(r, maxLine)
	for err == nil {
		var line []byte
		line, err = in.ReadSlice('\n')
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = in.ReadSlice('\n')
			line = []byte("overlong")
		}
		if len(line) == 0 {
			break
		}
		v.at.line++
		switch line = trimLine(line); {
		case len(line) == 0:
		case errors.Is(err, io.EOF) && unfinished(line):
			v.unfinishedEnd(head)
		default:
			lines++
			v.line(line)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return lines, err
}

// unfinishedEnd judges a file that stops in mid-line. If the head is the line
// before, the writer died before its line counted, and nothing is lost.
func (v *verifier) unfinishedEnd(head link) {
	if p := v.chains[head.chain]; p != nil && p.last.seq == head.seq {
		v.note("a writer was interrupted here; the next call mends it")
		return
	}
	v.damage(CutOff, "the file ends in the middle of this line")
}

func (v *verifier) damage(fault Fault, detail string) {
	v.damaged++
	v.problem(v.at, fault, "%s", detail)
}

func (v *verifier) line(line []byte) {
	s, chained := unseal(line)
	switch {
	case chained && s.intact():
		v.entry(s)
	case chained:
		v.damage(Edited, "the line does not match its hash")
	case !json.Valid(line) && bytes.HasPrefix(line, []byte(lineStart)) && line[len(line)-1] != '}':
		v.damage(CutOff, "the line stops short")
	default:
		v.unchained(line)
	}
}

// unchained checks a line of gptme-action-receipts against its own hash.
func (v *verifier) unchained(line []byte) {
	if !json.Valid(line) {
		v.damage(Unreadable, "the line is not JSON")
		return
	}
	var h hashed
	var hash string
	var wasChained bool
	members := map[string]*string{
		"session_id": &h.session, "model": &h.model, "action_type": &h.action,
		"target": &h.target, "workspace": &h.workspace, "timestamp": &h.timestamp, "receipt_hash": &hash,
	}
	fields(line, func(key string, value gjson.Result) {
		if member := members[key]; member != nil {
			*member = requote(value.Raw)
		}
		wasChained = wasChained || key == "link" || key == "prev" || key == "ms"
	})
	switch {
	case wasChained:
		v.damage(Edited, "the line is not as it was written")
	case hash == "":
		v.damage(Unreadable, "the line is no ledger entry")
	case hash != quote(h.receiptHash()):
		v.damage(Edited, "the line does not match its receipt_hash")
	default:
		v.Unchained++
		if len(v.chains) > 0 {
			v.note("this line is outside the chain: gptme-action-receipts is still installed, or someone added it")
		}
	}
}
