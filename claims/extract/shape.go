package extract

import (
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
)

// shapes returns the classes that text has by its form alone.
func shapes(text string) []class {
	switch {
	case isAddress(text):
		if requestNumber(text) != "" {
			return []class{address, issue}
		}
		return []class{address}
	case isDigits(strings.ReplaceAll(text, ",", "")):
		return []class{number}
	case isHash(text):
		return []class{hash}
	case requestNumber(text) != "":
		return []class{issue}
	case isFraction(text):
		return []class{fraction, number}
	case isPath(text):
		return []class{filePath}
	case isVersion(text):
		return []class{version, refName}
	case isRefName(text) && strings.ContainsAny(text, "/-_#"):
		return []class{refName}
	}
	return nil
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isYear(text string) bool {
	return len(text) == 4 && isDigits(text) && strings.HasPrefix(text, "20")
}

func startsWithDigit(text string) bool { return text != "" && isDigits(text[:1]) }

func isAddress(text string) bool {
	return (strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")) && !strings.Contains(text, " ")
}

// isLocal reports whether a URL points at the author's own machine.
func isLocal(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Hostname() == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
}

func isIP(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil
}

// isHexName accepts 7 to 64 hex digits.
func isHexName(text string) bool {
	return len(text) >= 7 && len(text) <= 64 && strings.Trim(text, "0123456789abcdef") == ""
}

// isHash accepts a hex name that has both a digit and a letter.
func isHash(text string) bool {
	return isHexName(text) && strings.ContainsAny(text, "0123456789") && !isDigits(text)
}

func isFraction(text string) bool {
	part, total, _ := strings.Cut(strings.ReplaceAll(text, ",", ""), "/")
	return isDigits(part) && isDigits(total)
}

// isVersion accepts v2, 1.2, 2025.11.0 and api-v0.7.0-rc.2, but not 11.4s.
func isVersion(text string) bool {
	i := strings.IndexAny(text, "0123456789")
	if i < 0 || !isRefName(text) {
		return false
	}
	if strings.HasSuffix(text[:i], "/") {
		return false // release/2.4 is a branch
	}
	digits, _, _ := strings.Cut(text[i:], "-")
	if strings.HasSuffix(text[:i], "v") && isDigits(digits) {
		return true
	}
	major, rest, _ := strings.Cut(digits, ".")
	minor, _, _ := strings.Cut(rest, ".")
	return isDigits(major) && isDigits(minor)
}

// isRefName reports whether git would take text as the name of a branch or tag.
func isRefName(text string) bool {
	return text != "" && !strings.ContainsAny(text, " ~^:?*[\\()<>=") && !strings.ContainsAny(text[:1], "-/.")
}

// isPath accepts the name of one file. Without a folder, the name or its
// extension must be a known one, or every method call would be a path.
func isPath(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	if strings.ContainsAny(text, "*<>{}=|") || strings.Contains(text, "://") ||
		first != text && !strings.ContainsAny(first, `/\`) {
		return false
	}
	name := text[strings.LastIndexAny(text, `/\`)+1:]
	ext := path.Ext(name)
	switch stem, _, _ := strings.Cut(name, "."); {
	case vocab().listed(name).is(plain), ext == ".x": // release/3.x is a branch
		return false
	case vocab().listed(ext).is(extension), vocab().listed(stem).is(filePath), vocab().listed(name).is(fileName) && name == strings.ToUpper(name):
		return true
	}
	letters := len(ext) > 1 && strings.Trim(ext[1:], "abcdefghijklmnopqrstuvwxyz-") == ""
	return letters && (name != text || name[0] == '.')
}

// withoutLine drops the line number from a reference such as src/app.py:12.
func withoutLine(text string) string {
	if name, line, ok := strings.Cut(text, ":"); ok && isDigits(line) && isPath(name) {
		return name
	}
	return text
}

// requestNumber returns the number in #12, !12, owner/repo#12 or a pull request's URL.
func requestNumber(text string) string {
	markers := []string{"#", "!"}
	if isAddress(text) {
		markers = []string{"/pull/", "/pulls/", "/merge_requests/", "/pull-requests/", "/pullrequest/"}
	}
	for _, marker := range markers {
		owner, rest, _ := strings.Cut(text, marker)
		if digits, _, _ := strings.Cut(rest, "/"); isDigits(digits) && (owner == "" || strings.Contains(owner, "/")) {
			return digits
		}
	}
	return ""
}

// commandClasses returns the checks and deeds that a line of shell stands for.
func commandClasses(line string) []class {
	var classes []class
	for command := range strings.SplitSeq(line, "&&") {
		words := strings.Fields(command)
		if len(words) > 1 && vocab().listed(words[0]+"_"+words[1]).is(typecheck, lint, build) {
			classes = append(classes, programClasses(words)...) // the launcher is part of the name: cargo check
			continue
		}
		for len(words) > 0 && (vocab().listed(path.Base(words[0])).is(launcher) || strings.Contains(words[0], "=")) {
			words = words[1:]
		}
		if len(words) > 0 {
			classes = append(classes, programClasses(words)...)
		}
	}
	return classes
}

// programClasses classifies a command by its first words: "git push", "pytest", "test:unit".
func programClasses(words []string) []class {
	for n := min(len(words), 3); n > 0; n-- {
		name, variant, _ := strings.Cut(path.Base(strings.Join(words[:n], "_")), ":")
		program := vocab().listed(strings.TrimSuffix(name, ".sh"))
		switch {
		case strings.Contains(words[n-1], "/") && n > 1, program.is(past):
		case program.is(commit, push, merge, tag, request) && n > 1:
			if slices.ContainsFunc(words[n:], func(word string) bool { return vocab().listed(word).is(inert) }) {
				return nil
			}
			return program.classes
		case program.is(tests) && selects(words[n:]), program.isCheck() && variant != "":
			return program.minus(weak, order, pass).plus(narrow).classes
		case program.isCheck():
			return program.minus(weak, order, pass, narrow).classes
		}
	}
	return nil
}

// selects reports whether a test runner's arguments may pick out a part of the suite.
func selects(arguments []string) bool {
	for _, argument := range arguments {
		option, _, _ := strings.Cut(argument, "=")
		if t := vocab().listed(option); t.is(filter) || argument[0] != '-' && !t.is(whole, launcher, trial, tests) {
			return true
		}
	}
	return false
}
