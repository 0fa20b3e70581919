// Package notes is the receipt record, its store under refs/notes/receipts, its
// signatures, and its exchange with remotes.
package notes

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-receipts/internal/git"
)

// Version is the format of the records that this release writes.
const Version = 1

// Outcome is what a record says happened.
type Outcome string

// The outcomes. Only passes and failures decide a verdict.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Changed Outcome = "changed" // the content was written while the check ran
	Unknown Outcome = "unknown" // the check gave no answer of its own
	Revoked Outcome = "revoked" // not a run: it withdraws another record
)

// Decisive reports whether the outcome says anything about the content.
func (o Outcome) Decisive() bool { return o == Passed || o == Failed }

// Who made a record. What is not known is empty.
type Who struct {
	Actor   string `json:"actor,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Session string `json:"session,omitempty"`
	Model   string `json:"model,omitempty"`
}

// Output identifies what a check printed, without holding any of it.
type Output struct {
	SHA256 string `json:"sha256"`
	Bytes  int64  `json:"bytes"`
}

// Receipt is one line of a note. docs/formats.md describes each field.
type Receipt struct {
	V          int       `json:"v"`
	ID         string    `json:"id"`
	Check      string    `json:"check"`
	Outcome    Outcome   `json:"outcome"`
	Exit       *int      `json:"exit,omitempty"`
	Command    string    `json:"command,omitempty"`
	Time       time.Time `json:"time"`
	DurationMS int64     `json:"duration_ms"`
	Platform   string    `json:"platform"`
	Who
	Tree       string            `json:"tree"`
	Keys       []string          `json:"keys"`
	Definition string            `json:"definition"`
	Env        map[string]string `json:"env,omitempty"`
	Tools      map[string]string `json:"tools,omitempty"`
	Output     *Output           `json:"output,omitempty"`
	Supersedes []string          `json:"supersedes,omitempty"`
	Revokes    string            `json:"revokes,omitempty"`
	Ledger     string            `json:"ledger,omitempty"`
	Nonce      string            `json:"nonce"`
	Sig        string            `json:"sig,omitempty"`

	body string // the line without its signature: what the ID and the signature cover
}

// An ID starts with the first digits of the record's tree, which say where in
// the notes to look for it. The rest is a digest of the record.
const (
	IDLength     = 32
	idTreeDigits = 4
	idOpening    = `{"v":1,"id":"`
)

func idOf(tree, blankBody string) string {
	sum := sha256.Sum256([]byte(blankBody))
	return tree[:idTreeDigits] + hex.EncodeToString(sum[:])[:IDLength-idTreeDigits]
}

// Seal gives the record its version and ID. Its fields must not change afterwards.
func (r *Receipt) Seal() error {
	r.V, r.ID, r.Sig, r.Time = Version, "", "", r.Time.UTC().Truncate(time.Millisecond)
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false) // commands stay readable in git notes show
	if err := encoder.Encode(r); err != nil {
		return err
	}
	blank := strings.TrimSpace(line.String())
	r.ID = idOf(r.Tree, blank)
	r.body = idOpening + r.ID + blank[len(idOpening):]
	return nil
}

// Line returns the sealed record as it is stored.
func (r *Receipt) Line() string {
	if r.Sig == "" {
		return r.body
	}
	return r.body[:len(r.body)-1] + sigField(r.Sig)
}

func sigField(sig string) string { return `,"sig":"` + sig + `"}` }

// Reasons why a line of a note is not counted.
var (
	ErrForeign  = errors.New("is not a receipt")
	ErrNewer    = errors.New("was written by a newer git-receipts")
	ErrEdited   = errors.New("was edited after it was written")
	ErrMisfiled = errors.New("was copied from other content")
)

// Parse reads one line of a note.
func Parse(line string) (*Receipt, error) {
	r := &Receipt{body: line}
	switch err := json.Unmarshal([]byte(line), r); {
	case r.V > Version:
		return nil, ErrNewer
	case err != nil || r.V != Version || len(r.ID) != IDLength || !git.IsHex(r.ID) || !isKey(r.Tree):
		return nil, ErrForeign
	}
	if r.Sig != "" {
		r.body = strings.TrimSuffix(line, sigField(r.Sig)) + "}"
	}
	rest, ok := strings.CutPrefix(r.body, idOpening+r.ID)
	switch {
	case !ok || r.Line() != line || idOf(r.Tree, idOpening+rest) != r.ID:
		return nil, fmt.Errorf("(receipt %s) %w", r.Short(), ErrEdited)
	case !r.coherent():
		return nil, ErrForeign
	}
	return r, nil
}

func isKey(s string) bool { return git.SHA1.IsID(s) || git.SHA256.IsID(s) }

func (r *Receipt) coherent() bool {
	if !slices.Contains(r.Keys, r.Tree) || slices.ContainsFunc(r.Keys, func(key string) bool { return len(key) != len(r.Tree) || !isKey(key) }) {
		return false
	}
	switch r.Outcome {
	case Passed, Failed:
		return r.Exit != nil && (*r.Exit == 0) == (r.Outcome == Passed)
	case Revoked:
		return r.Revokes != ""
	default:
		return r.Outcome == Changed || r.Outcome == Unknown
	}
}

// Short abbreviates the ID for messages.
func (r *Receipt) Short() string { return r.ID[:12] }

// Duration is how long the check ran.
func (r *Receipt) Duration() time.Duration { return time.Duration(r.DurationMS) * time.Millisecond }

// NewestFirst orders records for display, and a signed copy of one before an
// unsigned copy. No verdict depends on it.
func NewestFirst(a, b *Receipt) int {
	return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID), cmp.Compare(b.Sig, a.Sig))
}

// Standing returns the passes and failures among records that none of the
// others revokes or comes after. A run comes after those that it supersedes, and
// after all that they came after. A revoked run displaces nothing by itself.
func Standing(records []*Receipt) []*Receipt {
	type run struct{ id, check, definition, platform string }
	named := func(id string, by *Receipt) run { return run{id, by.Check, by.Definition, by.Platform} }
	runs := make(map[run]*Receipt, len(records))
	for _, r := range records {
		runs[named(r.ID, r)] = r
	}
	live, superseded := Unrevoked(records), map[run]bool{}
	for later := slices.Clone(live); len(later) > 0; later = later[1:] {
		for _, id := range later[0].Supersedes {
			if earlier := named(id, later[0]); runs[earlier] != nil && !superseded[earlier] {
				superseded[earlier], later = true, append(later, runs[earlier])
			}
		}
	}
	return slices.DeleteFunc(live, func(r *Receipt) bool { return superseded[named(r.ID, r)] })
}

// Unrevoked returns the passes and failures among records that none of the
// others revokes.
func Unrevoked(records []*Receipt) []*Receipt {
	revoked := map[string]bool{}
	for _, r := range records {
		if r.Outcome == Revoked {
			revoked[r.Revokes] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(records), func(r *Receipt) bool { return !r.Outcome.Decisive() || revoked[r.ID] })
}
