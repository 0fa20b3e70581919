package ledger

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
)

// Kind says what a tool does, whatever its agent calls it.
type Kind string

// The kinds of tool that the gates look at. Other tools have no kind.
const (
	Shell Kind = "shell"
	Edit  Kind = "edit"
)

// Decision is what the gates made of a call.
type Decision string

// A call that the gates had nothing to say about has no decision.
const (
	Denied Decision = "denied"
	Warned Decision = "warned"
)

// Call is one tool call.
type Call struct {
	Report
	Session   string
	Model     string
	Type      string // the agent's name for the tool
	Target    string // the command or path; never the body of a file
	Workspace string // the directory that the call runs in
	Time      time.Time
	Agent     string
	Kind      Kind
	Decision  Decision
	Reason    string
	Outcome   *Outcome // nil if none was recorded
}

// Outcome is how a call ended. Its output is never recorded.
type Outcome struct {
	Report
	Session string
	Time    time.Time
	Exit    *int // nil unless the exit code is proven
	Failed  bool
}

const (
	unknown = "unknown"
	// maxText is the length, in code points, to which free text is cut.
	maxText = 512
	// maxPath bounds the workspace, so that any line fits in the recent window.
	maxPath = 1024
	// timeLayout is Python's isoformat, which spells UTC as +00:00.
	timeLayout = "2006-01-02T15:04:05-07:00"
)

// forStorage applies gptme's defaults, and bounds and masks the free text.
func (c Call) forStorage() Call {
	if c.Session == "" {
		c.Session = unknown
		if id, ok := os.LookupEnv("GPTME_SESSION_ID"); ok {
			c.Session = id
		}
	}
	c.Model = cmp.Or(os.Getenv("GPTME_MODEL"), os.Getenv("CC_MODEL"), c.Model, unknown)
	c.Type = cmp.Or(c.Type, unknown)
	c.Target, c.Reason = excerpt(c.Target), excerpt(c.Reason)
	return c
}

// excerpt masks before it cuts, since half a secret no longer looks like one.
func excerpt(s string) string {
	return strings.TrimFunc(cut(Mask(cut(s, 8*maxText)), maxText), func(r rune) bool {
		return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f // as Python's str.strip
	})
}

func cut(s string, codePoints int) string {
	for i := range s {
		if codePoints--; codePoints < 0 {
			return s[:i]
		}
	}
	return s
}

// hashed holds the fields that receipt_hash covers, each as canonical JSON.
type hashed struct{ session, model, action, target, workspace, timestamp string }

func (h hashed) receiptHash() string {
	sum := sha256.Sum256([]byte(`{"action_type": ` + h.action + `, "model": ` + h.model + `, "session_id": ` + h.session +
		`, "target": ` + h.target + `, "timestamp": ` + h.timestamp + `, "workspace": ` + h.workspace + `}`))
	return "sha256:" + hex.EncodeToString(sum[:])
}

// lineStart is how every line of either file begins.
const lineStart = `{"session_id": `

// encode returns the call's line, open at the end for the chain's fields.
func (c Call) encode() object {
	h := hashed{
		session:   quote(cut(c.Session, maxText)),
		model:     quote(cut(c.Model, maxText)),
		action:    quote(cut(c.Type, maxText)),
		target:    quote(c.Target),
		workspace: "null",
		timestamp: quote(c.Time.UTC().Format(timeLayout)),
	}
	if c.Workspace != "" {
		h.workspace = quote(cut(c.Workspace, maxPath))
	}
	o := append(make(object, 0, 1024), lineStart+h.session...).
		raw("model", h.model).raw("action_type", h.action).raw("target", h.target).
		raw("workspace", h.workspace).raw("timestamp", h.timestamp).text("receipt_hash", h.receiptHash())
	return c.Report.encode(o, c.Time).text("agent", c.Agent).text("kind", string(c.Kind)).
		text("decision", string(c.Decision)).text("reason", c.Reason)
}

func (o Outcome) encode() object {
	line := object(lineStart+quote(cut(o.Session, maxText))).text("timestamp", o.Time.UTC().Format(timeLayout))
	line = o.Report.encode(line, o.Time)
	if o.Exit != nil {
		line = line.number("exit", int64(*o.Exit))
	}
	if o.Failed {
		line = line.raw("failed", "true")
	}
	return line
}

// version numbers the fields that follow gptme's.
const version = 1

func (r Report) encode(o object, at time.Time) object {
	return o.number("v", version).number("ms", at.UnixMilli()).
		text("call", r.Key).text("stamp", cut(r.Stamp, maxText)).text("via", r.Via)
}

func (r *Report) decode(key string, value gjson.Result) {
	switch key {
	case "call":
		r.Key = value.Str
	case "stamp":
		r.Stamp = value.Str
	case "via":
		r.Via = value.Str
	}
}

// fields visits the members of a line. It reports false, visiting nothing, if
// the line is plainly no whole object.
func fields(line []byte, visit func(key string, value gjson.Result)) bool {
	if len(line) == 0 || line[0] != '{' || line[len(line)-1] != '}' {
		return false
	}
	gjson.ParseBytes(line).ForEach(func(key, value gjson.Result) bool {
		visit(key.Str, value)
		return true
	})
	return true
}

// parseCall reads a line written by this package or by gptme-action-receipts.
func parseCall(line []byte) (Call, bool) {
	var c Call
	var timestamp string
	ok := fields(line, func(key string, value gjson.Result) {
		switch key {
		case "session_id":
			c.Session = value.Str
		case "model":
			c.Model = value.Str
		case "action_type":
			c.Type = value.Str
		case "target":
			c.Target = value.Str
		case "workspace":
			c.Workspace = value.Str
		case "timestamp":
			timestamp = value.Str
		case "ms":
			c.Time = time.UnixMilli(value.Int())
		case "agent":
			c.Agent = value.Str
		case "kind":
			c.Kind = Kind(value.Str)
		case "decision":
			c.Decision = Decision(value.Str)
		case "reason":
			c.Reason = value.Str
		default:
			c.decode(key, value)
		}
	})
	if c.Time.IsZero() {
		c.Time, _ = time.Parse(time.RFC3339, timestamp) // an unreadable time stays zero
	}
	return c, ok && c.Type != ""
}

func parseOutcome(line []byte) (Outcome, bool) {
	var o Outcome
	ok := fields(line, func(key string, value gjson.Result) {
		switch key {
		case "session_id":
			o.Session = value.Str
		case "ms":
			o.Time = time.UnixMilli(value.Int())
		case "exit":
			o.Exit = new(int(value.Int()))
		case "failed":
			o.Failed = value.Bool()
		default:
			o.decode(key, value)
		}
	})
	return o, ok && o.Key != ""
}
