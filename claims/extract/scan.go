package extract

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxSpan is how far a closing backtick, quotation mark or bracket is looked
// for. The bound keeps a line full of unclosed ones linear.
const maxSpan = 600

// scanner cuts one line into tokens and drops its inline markup.
type scanner struct {
	line   string
	pos    int
	tokens phrase
}

func scan(line string) phrase {
	s := scanner{line: line, tokens: make(phrase, 0, min(len(line)/4+1, maxSentence))}
	for s.pos < len(line) {
		s.next()
	}
	return s.tokens
}

func (s *scanner) next() {
	rest := s.line[s.pos:]
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case r == ' ':
		s.pos++
	case r == '`':
		s.codeSpan(rest)
	case s.quotation(rest, r), s.markup(rest):
	case startsWord(rest):
		s.word(rest[:wordLength(rest)])
	case strings.HasPrefix(rest, "--") && startsLower(rest[2:]) && strings.HasSuffix(s.line[:s.pos], " "):
		s.pos += len("--") + wordLength(rest[2:]) // an option: "mypy --strict passes"
	case strings.HasPrefix(rest, "->"), strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "--"):
		s.emit(vocab().listed("—"), len("--"))
	default:
		if mark := vocab().listed(rest[:size]); mark.classes != nil {
			s.emit(mark, size)
		} else {
			s.pos += size
		}
	}
}

func (s *scanner) emit(t token, length int) {
	t.start, t.end = s.pos, s.pos+length
	s.pos = t.end
	if t.exists() {
		s.tokens = append(s.tokens, t)
	}
}

// enclosed returns what stands between opener and closer at the start of text.
func enclosed(text, opener, closer string) (inner string, length int, ok bool) {
	if text, ok = strings.CutPrefix(text, opener); !ok {
		return "", 0, false
	}
	inner, _, ok = strings.Cut(text[:min(len(text), maxSpan)], closer)
	return inner, len(opener) + len(inner) + len(closer), ok
}

func (s *scanner) codeSpan(rest string) {
	ticks := rest[:len(rest)-len(strings.TrimLeft(rest, "`"))]
	inner, length, ok := enclosed(rest, ticks, ticks)
	if !ok {
		s.pos += len(ticks)
		return
	}
	inner = withoutLine(strings.TrimSpace(inner))
	s.emit(token{text: inner, classes: append(shapes(inner), commandClasses(inner)...)}.plus(code), length)
	s.attachSuffix()
}

func (s *scanner) quotation(rest string, opener rune) bool {
	var closer string
	switch opener {
	case '"', '\'':
		closer = string(opener)
	case '“':
		closer = "”"
	case '‘':
		closer = "’"
	case '«':
		closer = "»"
	default:
		return false
	}
	inner, length, ok := enclosed(rest, string(opener), closer)
	if !ok {
		return false
	}
	s.emit(token{text: inner, classes: shapes(inner)}.plus(quote), length)
	s.attachSuffix()
	if strings.HasSuffix(inner, ".") && !startsLower(strings.TrimLeft(rest[length:], " ")) {
		s.emit(vocab().listed("."), 0) // the quotation's full stop is the sentence's too
	}
	return true
}

// markup skips struck-out text, citations and HTML tags, and reads a link's destination.
func (s *scanner) markup(rest string) bool {
	if destination, length, ok := enclosed(rest, "](", ")"); ok {
		destination, _, _ = strings.Cut(destination, " ")
		if !isAddress(destination) {
			destination = ""
		}
		s.emit(token{text: destination, classes: shapes(destination)}, length)
		return true
	}
	for _, pair := range [...][2]string{{"~~", "~~"}, {"【", "】"}, {"<!--", "-->"}, {"<", ">"}} {
		inner, length, ok := enclosed(rest, pair[0], pair[1])
		if ok && (pair[0] != "<" || startsWord(inner) && !isAddress(inner)) {
			s.pos += length
			return true
		}
	}
	return false
}

// attachSuffix gives a literal the suffixes written straight after it: `main`ga.
func (s *scanner) attachSuffix() {
	rest := s.line[s.pos:]
	word := rest[:wordLength(rest[:min(len(rest), maxInflected)])]
	if classes, ok := vocab().suffixes(strings.TrimPrefix(fold(word), "'")); ok && len(s.tokens) > 0 {
		s.tokens[len(s.tokens)-1] = s.tokens.last().plus(classes...)
		s.pos += len(word)
	}
}

func (s *scanner) word(text string) {
	t := classifyWord(withoutLine(text))
	// A suffix on a foreign word or a name follows an apostrophe: main'ga.
	if i := strings.LastIndexAny(text, apostrophes); i > 0 {
		if classes, ok := vocab().suffixes(fold(text[i:])[1:]); ok && (t.classes == nil || t.isLiteral()) {
			t = classifyWord(text[:i]).plus(classes...)
		}
	}
	s.emit(t, len(text))
}

func classifyWord(text string) token {
	if t := vocab().listed(text); t.classes != nil && !t.is(extension, fileName) {
		return t
	}
	if share, ok := strings.CutSuffix(text, "%"); ok {
		return token{text: share + "/100", classes: []class{fraction, number}}
	}
	t := token{text: text}
	if parts := strings.SplitN(text, "/", maxExpression); len(parts) > 1 {
		// "build/lint/tests" names three checks.
		if !slices.ContainsFunc(parts, func(part string) bool { return !vocab().listed(part).isCheck() }) {
			for _, part := range parts {
				t = t.plus(vocab().listed(part).minus(narrow, order, weak).classes...)
			}
			return t
		}
	}
	t.classes = shapes(text)
	if t.classes == nil {
		t.classes = vocab().classify(fold(text))
	}
	return t
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// startsWord reports whether text opens with a word, counting .env, ./x, ~/x, #12 and __init__.py.
func startsWord(text string) bool {
	window := text[:min(len(text), 8)]
	body := strings.TrimLeft(window, "./~#!@")
	if strings.HasPrefix(body, "_") {
		word, _, _ := strings.Cut(text[:min(len(text), maxInflected)], " ")
		return isPath(strings.TrimRight(word, ".,:;"))
	}
	first, _ := utf8.DecodeRuneInString(body)
	return isWordRune(first) && !strings.HasPrefix(window, "...")
}

// wordLength returns the length of the word that text opens with. Punctuation
// belongs to a word only where more of the word follows it.
func wordLength(text string) int {
	end, depth := 0, 0
	for i, r := range text {
		switch {
		case isWordRune(r), (r == '/' || r == '%') && end > 0, r == ')' && depth > 0:
			end = i + utf8.RuneLen(r)
			if r == ')' {
				depth--
			}
		case r == '(' && text[max(i-1, 0)] != ']':
			depth++
		case r == ',' && i > 0 && isDigits(text[i-1:i]) && isDigits(text[i+1:min(i+2, len(text))]):
		case strings.HasPrefix(text[i:], "]("), strings.HasPrefix(text[i:], "..."):
			return max(end, min(i, 1))
		case !strings.ContainsRune(`./\-_:#!@~+=?&%[]`+apostrophes, r):
			return max(end, min(i, 1))
		}
	}
	return max(end, min(len(text), 1))
}
