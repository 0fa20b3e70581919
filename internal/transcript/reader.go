package transcript

import (
	"slices"
	"strings"
	"time"
)

// Bounds on the calls that wait for a result. Past them, the oldest is
// reported without one.
const (
	maxPending      = 256
	maxPendingBytes = 4 << 20
)

// reader pairs the record that begins a call with the one that ends it.
type reader struct {
	visit   func(Call)
	dir     string // the session's directory, where records do not repeat it
	pending []pending
	bytes   int
	ended   []string // the latest IDs, for formats that repeat a result
}

type pending struct {
	id   string
	call Call
	size int
}

// result is what the record that ends a call adds to it.
type result struct {
	end    time.Time
	output string
	exit   *int
	failed bool
}

// exited records an exit code, if it is proven.
func (res *result) exited(code int, proven bool) {
	if proven {
		res.exit, res.failed = &code, code != 0
	}
}

// begin holds a call until its result comes. It copies the call's strings,
// which would otherwise keep the whole record alive.
func (r *reader) begin(id string, call Call) {
	r.take(id)
	call.Command, call.Dir = strings.Clone(call.Command), strings.Clone(call.Dir)
	size := len(id) + len(call.Command) + len(call.Dir)
	for i, path := range call.Paths {
		call.Paths[i] = strings.Clone(path)
		size += len(path)
	}
	r.pending = append(r.pending, pending{strings.Clone(id), call, size})
	r.bytes += size
	for len(r.pending) > maxPending || r.bytes > maxPendingBytes {
		r.end(r.pending[0].id, result{})
	}
}

// end reports the call with that ID, if it is waiting.
func (r *reader) end(id string, res result) {
	call, ok := r.take(id)
	if !ok {
		return
	}
	call.End, call.Output, call.Failed = res.end, res.output, res.failed
	if call.Kind == Shell {
		call.Exit = res.exit
	}
	r.visit(call)
}

func (r *reader) take(id string) (Call, bool) {
	i := slices.IndexFunc(r.pending, func(p pending) bool { return p.id == id })
	if i < 0 {
		return Call{}, false
	}
	p := r.pending[i]
	r.pending = slices.Delete(r.pending, i, i+1)
	r.bytes -= p.size
	return p.call, true
}

// remember notes that a call has ended, so that a repeat can be told.
func (r *reader) remember(id string) {
	const maxID = 256
	if len(id) > maxID {
		return
	}
	if len(r.ended) == maxPending {
		r.ended = r.ended[1:]
	}
	r.ended = append(r.ended, strings.Clone(id))
}

// flush reports the calls that never got a result.
func (r *reader) flush() {
	for len(r.pending) > 0 {
		r.end(r.pending[0].id, result{})
	}
}
