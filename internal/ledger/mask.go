package ledger

import "strings"

const masked = "***"

// Mask replaces the tokens and passwords in a command with ***. It knows a
// secret by its shape (an issuer's prefix, a URL's user part, a private key) or
// by what introduces it (a variable, flag or header with a telling name). Other
// text is returned unchanged. It takes time linear in the length.
func Mask(s string) string {
	m := masker{text: s}
	for m.at < len(s) {
		if !isWordByte(s[m.at]) {
			m.punctuation()
			continue
		}
		start := m.at
		m.at = span(s, start, isWordByte)
		m.word(start)
	}
	if m.copied == 0 {
		return s
	}
	return m.out.String() + s[m.copied:]
}

// masker walks a text word by word.
type masker struct {
	text    string
	at      int
	program string // the last program seen in this command whose short flags take secrets
	out     strings.Builder
	copied  int // how much of text has gone to out
}

// hide masks text[start:end] and moves past it.
func (m *masker) hide(start, end int) {
	if start < end {
		m.out.WriteString(m.text[m.copied:start])
		m.out.WriteString(masked)
		m.copied, m.at = end, end
	}
}

func (m *masker) punctuation() {
	c := m.text[m.at]
	if c == ';' || c == '|' || c == '&' || c == '\n' && !strings.HasSuffix(m.text[:m.at], `\`) {
		m.program = ""
	}
	m.at++
}

// word considers text[start:m.at], and what follows it.
func (m *masker) word(start int) {
	word, rest := m.text[start:m.at], m.text[m.at:]
	switch token := tokenIn(word); {
	case token >= 0:
		m.hide(start+token, m.at)
	case strings.HasPrefix(rest, "://"):
		m.url(m.at + len("://"))
	case word == "-----BEGIN":
		m.privateKey()
	case word == "Bearer" && strings.HasPrefix(rest, " "):
		if value := m.peek(m.at + 1); len(value) >= minToken || hasDigit(value) {
			m.value(m.at + 1)
		}
	case word == "echo", word == "printf":
		m.piped()
	case readsSecret(word):
		m.hereString()
	case strings.EqualFold(word, "identified") && strings.EqualFold(rest[:min(len(rest), 5)], " by '"):
		m.value(m.at + len(" by "))
	case m.shortFlag(start):
	case isSecretName(word):
		m.named(word)
	case mayNameSecret(word):
		m.randomValue()
	case secretFlags(word) != "":
		m.program = word
	}
}

// randomValue masks the value that follows a name, if it looks random.
func (m *masker) randomValue() {
	start := span(m.text, m.at, func(c byte) bool { return c == '=' || c == ':' || isBlank(c) || isQuoteByte(c) })
	if value := m.peek(start); looksRandom(value) && hasDigit(value) {
		m.hide(start, span(m.text, start, isValueByte))
	}
}

// lookAhead is how much is read to decide whether a secret begins somewhere.
const lookAhead = 256

func (m *masker) ahead(start int) string { return m.text[start:min(len(m.text), start+lookAhead)] }

// peek returns the value that begins at start, without any quotes.
func (m *masker) peek(start int) string {
	value := strings.TrimLeft(m.ahead(start), `"'`)
	return value[:span(value, 0, isValueByte)]
}

// piped masks the arguments of an echo whose output is read as a secret.
func (m *masker) piped() {
	arguments, reader, _ := strings.Cut(m.ahead(m.at), "|")
	if end := strings.IndexAny(reader, ";&|\n"); end >= 0 {
		reader = reader[:end]
	}
	if readsSecret(reader) && !strings.Contains(arguments, `"$`) && !strings.Contains(arguments, " $") {
		m.hide(span(m.text, m.at, isBlank), m.at+len(strings.TrimRight(arguments, " \t")))
	}
}

// hereString masks the input that <<< gives to a command that reads a secret.
func (m *masker) hereString() {
	if before, _, found := strings.Cut(m.ahead(m.at), "<<<"); found && !strings.ContainsAny(before, ";&|\n") {
		m.value(span(m.text, m.at+len(before)+len("<<<"), isBlank))
	}
}

// shortFlag masks the value of a flag that takes a secret in the current
// program, and reports whether text[start:m.at] is such a flag.
func (m *masker) shortFlag(start int) bool {
	word, value := m.text[start:m.at], start+2
	switch {
	case word == "--user", word == "--proxy-user", word == "--body":
		word, value = "-"+strings.TrimPrefix(word[2:], "proxy-")[:1], min(m.at+1, len(m.text))
	case m.program == "curl" && word[0] == '-' && strings.TrimLeft(word[1:], "fiksSLv") == "u":
		word, value = "-u", m.at
	case m.program == "openssl" && len(word) > 2:
		return false // its long flags have one dash too
	}
	if len(word) < 2 || word[0] != '-' || !strings.Contains(secretFlags(m.program), word[1:2]) {
		return false
	}
	if strings.HasPrefix(m.text[value:], " ") && strings.HasPrefix(m.program, "m") && !strings.HasPrefix(m.program, "mongo") {
		return true // MySQL's detached -p asks for the password
	}
	m.value(span(m.text, value, isBlank))
	if m.program == "sshpass" {
		m.program = "" // later flags are those of the command that it runs
	}
	return true
}

// named masks what is assigned to a secret's name: NAME=x, --name x, "name": "x".
func (m *masker) named(name string) {
	if m.program == "" && secretFlags(name) != "" {
		m.program = name
	}
	afterQuote := span(m.text, m.at, func(c byte) bool { return isQuoteByte(c) || c == ']' })
	sign := span(m.text, afterQuote, isBlank)
	rest := m.text[sign:]
	switch {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"):
	case strings.HasPrefix(rest, "=") && sign == m.at:
		m.value(sign + 1)
	case strings.HasPrefix(rest, ":-"), strings.HasPrefix(rest, ":="): // a variable's default
		m.value(span(m.text, sign+2, isBlank))
	case strings.HasPrefix(rest, "="), strings.HasPrefix(rest, ":"):
		m.field(name, span(m.text, sign+1, isBlank), afterQuote > m.at)
	case afterQuote > m.at, sign == m.at, strings.HasPrefix(rest, "-"):
	case takesValue(name), looksLikePassword(m.peek(sign)), name == "PASSWORD" && strings.HasPrefix(rest, "'"):
		m.value(sign)
	}
}

// field masks the value of a header, or of a key in JSON, YAML or code. Prose
// such as "auth: fix the login" has the same form, so an unquoted value must end
// its line or its quotation.
func (m *masker) field(name string, start int, quotedName bool) {
	if start < len(m.text) && (quotedName || isQuoteByte(m.text[start])) {
		m.value(start)
		return
	}
	inField := func(c byte) bool { return c != '\n' && !isQuoteByte(c) }
	opening, lower := m.ahead(start), strings.ToLower(name)
	opening = opening[:span(opening, 0, inField)]
	if strings.HasSuffix(lower, "authorization") || lower == "cookie" {
		if !strings.Contains(opening, "$") {
			m.hide(start, span(m.text, start, inField))
		}
	} else if !strings.Contains(strings.TrimSpace(opening), " ") || strings.Contains(name, "-") || looksLikePassword(m.peek(start)) {
		m.value(start)
	}
}

// value masks the shell word, or the quoted string, that begins at start. A
// reference to a variable is no secret, and tells a reader more than *** does.
func (m *masker) value(start int) {
	open := start
	if strings.HasPrefix(m.text[open:], "$'") {
		start, open = start+1, open+1
	} else if strings.HasPrefix(m.text[open:], `\"`) {
		open++
	}
	switch rest := m.text[open:]; {
	case strings.HasPrefix(rest, "$"), strings.HasPrefix(rest, `"$`):
	case strings.HasPrefix(rest, `"`), strings.HasPrefix(rest, "'"):
		m.hide(open+1, closingQuote(m.text, open+1, m.text[start:open+1]))
	default:
		m.hide(start, endOfWord(m.text, start))
	}
}

// endOfWord follows a shell word through escaped characters and quoted parts.
// A quote with no more of the word behind it closes a string around the word.
func endOfWord(s string, at int) int {
	for at < len(s) {
		switch c, more := s[at], at+1 < len(s); {
		case c == '\\' && more && !isQuoteByte(s[at+1]) && s[at+1] != '\n':
			at += 2
		case (c == '"' || c == '\'') && more && isWordByte(s[at+1]):
			at = min(len(s), closingQuote(s, at+1, s[at:at+1])+1)
		case isValueByte(c):
			at++
		default:
			return at
		}
	}
	return at
}

func closingQuote(s string, from int, quote string) int {
	for i := from; i < len(s); i++ {
		if strings.HasPrefix(s[i:], quote) {
			return i
		}
		if s[i] == '\\' && quote == `"` {
			i++
		}
	}
	return len(s)
}

// url masks the password in scheme://user:password@host, a token that stands in
// place of the user, and a webhook's path.
func (m *masker) url(start int) {
	if n := secretPath(m.text[start:]); n > 0 {
		m.value(start + n)
		return
	}
	end := span(m.text, start, func(c byte) bool { return c > ' ' && c != '/' && !isQuoteByte(c) })
	if host, port, _ := strings.Cut(m.text[start:end], ":"); strings.Trim(port, digits) != "" && !strings.ContainsAny(host+port, "@$[") {
		user, _, _ := strings.Cut(m.peek(start), "@") // what is no port is a password with a slash in it
		end = min(len(m.text), start+len(user)+1)
	}
	at := strings.LastIndexByte(m.text[start:end], '@')
	if at < 0 {
		return
	}
	user, password, found := strings.Cut(m.text[start:start+at], ":")
	switch {
	case len(user) >= 20 && !strings.HasPrefix(user, "$"):
		m.hide(start, start+at)
	case found && !strings.HasPrefix(password, "$"):
		m.hide(start+len(user)+1, start+at)
	}
}

// privateKey masks the body of a PEM block, given the place after its BEGIN.
func (m *masker) privateKey() {
	const label = "PRIVATE KEY"
	header := m.text[m.at:min(len(m.text), m.at+48)]
	if !strings.Contains(header, label) {
		return
	}
	start := m.at + strings.Index(header, label) + len(label)
	body, _, _ := strings.Cut(m.text[start:], "-----END")
	m.hide(start, start+len(body))
}

// span returns the end of the run of bytes that begins at start and satisfies in.
func span(s string, start int, in func(byte) bool) int {
	for start < len(s) && in(s[start]) {
		start++
	}
	return start
}

func isWordByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '-' || c == '.'
}

func isValueByte(c byte) bool { return c > ' ' && strings.IndexByte("\"'`;&|<>)", c) < 0 }
func isQuoteByte(c byte) bool { return c == '"' || c == '\'' || c == '\\' }
func isBlank(c byte) bool     { return c == ' ' || c == '\t' }
