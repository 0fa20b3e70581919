package ledger

import (
	"slices"
	"strings"
)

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
	switch {
	case isToken(word):
		m.hide(start, m.at)
	case strings.HasPrefix(rest, "://"):
		m.urlUser(m.at + len("://"))
	case word == "-----BEGIN":
		m.privateKey()
	case word == "Bearer" && strings.HasPrefix(rest, " "):
		if end := span(m.text, m.at+1, isValueByte); end-m.at > 16 || strings.ContainsAny(m.text[m.at:end], "0123456789") {
			m.value(m.at + 1)
		}
	case m.shortFlag(start):
	case isSecretName(word):
		m.named(word)
	case secretFlags(word) != "":
		m.program = word
	}
}

// secretFlags gives the letters of a program's short flags that take a secret.
func secretFlags(program string) string {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mariadb", "mongo", "mongosh", "sshpass", "login":
		return "p"
	case "curl":
		return "uU"
	case "redis-cli":
		return "a"
	case "zip", "unzip", "sqlcmd":
		return "P"
	case "secret":
		return "b" // gh secret set NAME -b VALUE
	}
	return ""
}

func (m *masker) shortFlag(start int) bool {
	word, value := m.text[start:m.at], start+2
	if word == "--user" || word == "--proxy-user" || word == "--body" {
		word, value = "-"+strings.TrimPrefix(word[2:], "proxy-")[:1], min(m.at+1, len(m.text))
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
	afterQuote := span(m.text, m.at, isQuoteByte)
	sign := span(m.text, afterQuote, isBlank)
	rest := m.text[sign:]
	switch {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"):
	case strings.HasPrefix(rest, "=") && sign == m.at:
		m.value(sign + 1)
	case strings.HasPrefix(rest, "="), strings.HasPrefix(rest, ":"):
		m.field(name, span(m.text, sign+1, isBlank), afterQuote > m.at)
	case afterQuote == m.at && sign > m.at && !strings.HasPrefix(rest, "-") && strings.ContainsAny(name, "-_") && takesValue(name):
		m.value(sign)
	}
}

// takesValue tells --token X and aws_secret_access_key X from a bare mention.
func takesValue(name string) bool {
	return strings.HasPrefix(name, "-") && !strings.HasPrefix(name, "--no-") && !strings.HasPrefix(name, "--with-") ||
		strings.HasPrefix(name, "aws_") || strings.HasPrefix(name, "_auth")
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
	window := m.text[:min(len(m.text), start+lookAhead)]
	opening, lower := window[start:span(window, start, inField)], strings.ToLower(name)
	if strings.HasSuffix(lower, "authorization") || lower == "cookie" {
		if !strings.Contains(opening, "$") {
			m.hide(start, span(m.text, start, inField))
		}
	} else if !strings.Contains(strings.TrimSpace(opening), " ") || strings.Contains(name, "-") {
		m.value(start)
	}
}

// lookAhead is how much of a field is read to decide whether it is a secret.
const lookAhead = 128

// value masks the shell word, or the quoted string, that begins at start. A
// reference to a variable is no secret, and tells a reader more than *** does.
func (m *masker) value(start int) {
	open := start
	if strings.HasPrefix(m.text[open:], `\"`) {
		open++
	}
	switch rest := m.text[open:]; {
	case strings.HasPrefix(rest, "$"), strings.HasPrefix(rest, `"$`):
	case strings.HasPrefix(rest, `"`), strings.HasPrefix(rest, "'"):
		m.hide(open+1, closingQuote(m.text, open+1, m.text[start:open+1]))
	default:
		m.hide(start, span(m.text, start, isValueByte))
	}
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

// urlUser masks the password in scheme://user:password@host, or a token that
// stands in place of the user.
func (m *masker) urlUser(start int) {
	end := span(m.text, start, func(c byte) bool { return c > ' ' && c != '/' && !isQuoteByte(c) })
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

// isToken recognises the credentials that carry their issuer's prefix.
func isToken(word string) bool {
	if len(word) < 16 {
		return false
	}
	prefixes := [...]string{
		"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-", "xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-",
		"sk_live_", "sk_test_", "rk_live_", "whsec_", "sk-ant-", "sk-proj-", "AKIA", "ASIA", "AIza", "ya29.", "eyJ", "dckr_pat_",
		"dop_v1_", "shpat_", "hvs.", "pypi-Ag", "AGE-SECRET-KEY-",
	}
	// These also begin ordinary names, such as npm_config_registry.
	ambiguous := [...]string{"sk-", "npm_", "hf_", "gsk_", "xai-", "SG."}
	begins := func(prefix string) bool { return strings.HasPrefix(word, prefix) }
	return slices.ContainsFunc(prefixes[:], begins) || slices.ContainsFunc(ambiguous[:], begins) && looksRandom(word[3:])
}

// looksRandom reports whether s holds a longer run of letters and digits than a word would.
func looksRandom(s string) bool {
	parts := strings.FieldsFunc(s, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	return slices.ContainsFunc(parts, func(part string) bool { return len(part) >= 16 })
}

// isSecretName reports whether a variable, flag, key or header is named for a secret.
func isSecretName(word string) bool {
	if len(word) < 3 || len(word) > 80 {
		return false
	}
	name := strings.ToLower(word)
	last := name[strings.LastIndexAny(name, "-_.")+1:]
	switch last {
	case "pass", "pwd", "pw", "pat", "sig":
		return last != name && !strings.HasPrefix(name, "test") || word == "pass" || word == "sig"
	case "key":
		return last != name && word == strings.ToUpper(word) ||
			slices.ContainsFunc([]string{"api", "secret", "access", "private", "auth", "sign", "encrypt", "license", "master"},
				func(kind string) bool { return strings.Contains(name, kind) })
	case "auth", "cookie":
		return true
	}
	endings := [...]string{"token", "secret", "password", "passwd", "passphrase", "apikey", "accesskey", "secretkey", "credentials", "authorization"}
	return slices.ContainsFunc(endings[:], func(ending string) bool { return strings.HasSuffix(last, ending) }) ||
		word == strings.ToUpper(word) && (strings.Contains(name, "secret_") || strings.Contains(name, "password_") || strings.Contains(name, "token_")) &&
			last != "file" && last != "path" && last != "url"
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
