package transcript

const (
	keptEnd     = 32 << 10 // bytes kept at each end of a long string
	maxAbridged = 4 << 20
	elision     = `\n...\n`
)

// abridger copies a line of JSON of any length, dropping the middle of each
// long string. What makes a record huge is an image, a file's body or a
// command's output, and evidence stands at the start or end of those.
type abridger struct {
	out      []byte
	inString bool
	escaped  bool // the last byte was a backslash that starts an escape
	start    int  // where the open string's content starts in out
	overflow bool
}

func (a *abridger) reset() {
	*a = abridger{out: a.out[:0]}
}

func (a *abridger) write(chunk []byte) {
	for _, b := range chunk {
		if a.overflow = len(a.out) >= maxAbridged; a.overflow {
			return
		}
		a.out = append(a.out, b)
		switch {
		case a.escaped:
			a.escaped = false
		case b == '"':
			a.inString, a.start = !a.inString, len(a.out)
		case a.inString && b == '\\':
			a.escaped = true
		}
		if a.inString && len(a.out)-a.start > 4*keptEnd {
			a.dropMiddle()
		}
	}
}

// dropMiddle shortens the open string, cutting only between escapes.
func (a *abridger) dropMiddle() {
	headEnd := skipEscapes(a.out, a.start, a.start+keptEnd)
	tailStart := skipEscapes(a.out, headEnd, len(a.out)-keptEnd)
	tail := a.out[tailStart:]
	a.out = append(append(a.out[:headEnd], elision...), tail...)
}

// line returns the abridged line, or nil if it is too long even so.
func (a *abridger) line() []byte {
	if a.overflow {
		return nil
	}
	return a.out
}

// skipEscapes returns the first offset from target on that is not inside an
// escape, given that from is not.
func skipEscapes(s []byte, from, target int) int {
	for from < target {
		switch {
		case s[from] != '\\':
			from++
		case s[from+1] == 'u':
			from += len(`\u0000`)
		default:
			from += len(`\n`)
		}
	}
	return from
}
