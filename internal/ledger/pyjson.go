package ledger

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// object is a JSON object under construction, spaced as by Python's json.dumps.
// gptme's hash is taken over that spelling, which encoding/json cannot produce.
type object []byte

func (o object) raw(key, value string) object {
	o = append(append(o, `, "`...), key...)
	return append(append(o, `": `...), value...)
}

// text adds a string member, unless it is empty.
func (o object) text(key, value string) object {
	if value == "" {
		return o
	}
	return o.raw(key, quote(value))
}

func (o object) number(key string, value int64) object {
	return o.raw(key, strconv.FormatInt(value, 10))
}

// quote returns s as a JSON string in printable ASCII, escaped as Python does.
func quote(s string) string {
	out := append(make([]byte, 0, len(s)+2), '"')
	for _, r := range s {
		out = appendEscaped(out, r)
	}
	return string(append(out, '"'))
}

// The characters that have a short escape, and the letter for each.
const (
	shortEscaped = "\"\\\n\r\t\b\f"
	shortLetters = `"\nrtbf`
)

func appendEscaped(out []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	switch {
	case r >= ' ' && r <= '~' && r != '"' && r != '\\':
		return append(out, byte(r))
	case r > 0xffff:
		high, low := utf16.EncodeRune(r)
		return appendEscaped(appendEscaped(out, high), low)
	case r < 0x80 && strings.ContainsRune(shortEscaped, r):
		return append(out, '\\', shortLetters[strings.IndexRune(shortEscaped, r)])
	}
	return append(out, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
}

// requote respells a valid JSON value as quote would. It works on the escapes
// themselves, since decoding would lose a lone surrogate, which Python keeps.
func requote(value string) string {
	if !strings.HasPrefix(value, `"`) {
		return value
	}
	out := append(make([]byte, 0, len(value)), '"')
	for rest := value[1 : len(value)-1]; rest != ""; {
		plain, escape, found := strings.Cut(rest, `\`)
		for _, r := range plain {
			out = appendEscaped(out, r)
		}
		if !found {
			break
		}
		var r rune
		r, rest = unescape(escape)
		out = appendEscaped(out, r)
	}
	return string(append(out, '"'))
}

// unescape reads one valid escape, given what follows its backslash.
func unescape(s string) (r rune, rest string) {
	if s[0] == 'u' {
		unit, _ := strconv.ParseUint(s[1:5], 16, 16) // valid JSON has four digits here
		return rune(uint16(unit)), s[5:]
	}
	if i := strings.IndexByte(shortLetters, s[0]); i >= 0 {
		return rune(shortEscaped[i]), s[1:]
	}
	return rune(s[0]), s[1:]
}
