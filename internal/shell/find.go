package shell

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
)

// A Find is a parsed find command.
type Find struct {
	// Roots are the starting points, as typed.
	Roots []string

	tests              []string   // the expression, with each action cut down to -print
	actions            [][]string // commands to run, with {} for the file
	minDepth, maxDepth int
}

// ParseFind parses find's arguments.
func ParseFind(args []string) Find {
	f := Find{maxDepth: maxDepth}
	for ; len(args) > 0 && (Listed("-H -L -P", args[0]) || !strings.HasPrefix(args[0], "-") && !Listed("( !", args[0])); args = args[1:] {
		if !strings.HasPrefix(args[0], "-") {
			f.Roots = append(f.Roots, args[0])
		}
	}
	if f.Roots == nil {
		f.Roots = []string{"."}
	}
	for len(args) > 0 && len(f.tests) < maxDepth {
		word, rest := args[0], args[1:]
		switch {
		case Listed("-exec -execdir -ok -okdir", word):
			end := slices.IndexFunc(append(slices.Clip(rest), ";"), func(s string) bool { return s == ";" || s == "+" })
			f.actions = append(f.actions, rest[:end])
			word, rest = "-print", rest[min(end+1, len(rest)):]
		case word == "-delete":
			f.actions = append(f.actions, []string{"rm", "-d", "{}"})
			word = "-print"
		case word == "-print0":
			word = "-print"
		case word == "-mindepth" && len(rest) > 0:
			f.minDepth, _ = strconv.Atoi(rest[0])
		case word == "-maxdepth" && len(rest) > 0:
			f.maxDepth, _ = strconv.Atoi(rest[0])
		}
		f.tests, args = append(f.tests, word), rest
	}
	if !slices.Contains(f.tests, "-print") {
		f.tests = slices.Concat([]string{"("}, f.tests, []string{")", "-print"})
	}
	return f
}

func (f Find) commands(found []string) (commands [][]string) {
	for _, action := range f.actions {
		commands = append(commands, substitute(action, "{}", found)...)
	}
	return commands
}

// Finds reports whether find may act on the file at rel below root. Tests on
// anything but its name, depth and type are taken to hold.
func (f Find) Finds(root, rel string, isDir bool) bool {
	path, names := root, strings.Split(rel, "/")
	if rel == "." {
		names = nil
	}
	for _, name := range names {
		if f.evaluate(path, true).pruned {
			return false
		}
		path = strings.TrimSuffix(path, "/") + "/" + name
	}
	return len(names) >= f.minDepth && len(names) <= f.maxDepth && f.evaluate(path, isDir).acted
}

// A findTest evaluates find's expression for one file.
type findTest struct {
	rest          []string
	path          string
	isDir         bool
	acted, pruned bool
}

func (f Find) evaluate(path string, isDir bool) findTest {
	t := findTest{rest: f.tests, path: path, isDir: isDir}
	t.or(true)
	return t
}

func (t *findTest) next() (word string) {
	if len(t.rest) > 0 {
		word, t.rest = t.rest[0], t.rest[1:]
	}
	return word
}

// or evaluates up to a closing bracket. Actions take effect only while live.
func (t *findTest) or(live bool) bool {
	earlier, current := false, true
	for len(t.rest) > 0 {
		switch word := t.next(); word {
		case ")":
			return earlier || current
		case "-o", "-or":
			earlier, current = earlier || current, true
		default:
			current = t.test(word, live && current && !earlier) && current
		}
	}
	return earlier || current
}

func (t *findTest) test(word string, live bool) bool {
	switch word {
	case "(":
		return t.or(live)
	case "!", "-not":
		return !t.test(t.next(), live)
	case "-name":
		return Match(t.next(), filepath.Base(t.path))
	case "-iname":
		return Match(strings.ToLower(t.next()), strings.ToLower(filepath.Base(t.path)))
	case "-path", "-ipath", "-wholename":
		return Match(t.next(), t.path)
	case "-regex", "-iregex":
		matched, err := regexp.MatchString(strings.NewReplacer(`\(`, "(", `\)`, ")", `\|`, "|").Replace("^(?:"+t.next()+")$"), t.path)
		return matched || err != nil
	case "-type":
		kinds := t.next()
		return t.isDir && strings.Contains(kinds, "d") || !t.isDir && strings.Contains(kinds, "f")
	case "-empty", "-false", "-xtype":
		return false
	case "-print":
		t.acted = t.acted || live
	case "-prune":
		t.pruned = t.pruned || live
	}
	return true
}

// Match reports whether s matches a shell pattern in which * also matches a slash.
func Match(glob, s string) bool {
	if !pattern.HasMeta(glob, 0) {
		return glob == s
	}
	expr, err := pattern.Regexp(glob, pattern.EntireString)
	if err != nil {
		return false
	}
	matched, _ := regexp.MatchString(expr, s)
	return matched
}
