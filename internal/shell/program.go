package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A Program is code in another language that a line hands to an interpreter,
// as in python -c. It is only skimmed, for its calls and its string literals.
type Program struct {
	// code is the program with each string literal replaced by a lone quote.
	code string
	// literals are the literals, in order.
	literals []string
}

// Program returns the code that c gives Python, Node, Perl, Ruby or PHP, if any.
func (c Command) Program() Program {
	var codeOptions string
	switch strings.TrimRight(c.Name(), "0123456789.") {
	case "python":
		codeOptions = "-c"
	case "node", "bun":
		codeOptions = "-e --eval -p --print"
	case "perl", "ruby":
		codeOptions = "-e -E"
	case "php":
		codeOptions = "-r"
	default:
		return Program{}
	}
	opts := ParseLeading(c.Args[1:], codeOptions)
	code := strings.Join(opts.Values(strings.Fields(codeOptions)...), "\n")
	if code == "" && (len(opts.Operands) == 0 || opts.Operands[0] == "-") {
		code = c.Input()
	}
	var p Program
	p.code = literalPattern().ReplaceAllStringFunc(code, func(literal string) string {
		if literal[0] == '#' {
			return ""
		}
		p.literals = append(p.literals, strings.Trim(literal, literal[:1]))
		return `"`
	})
	return p
}

var literalPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)#[^\n]*|""".*?"""|'''.*?'''|"(?:[^"\\]|\\.)*"?|'(?:[^'\\\n]|\\.)*'|` + "`[^`]*`")
})

// spawns matches a call that starts a process, with its leading literal arguments.
var spawns = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:system|[pP]open|run|call|check_call|check_output|getoutput|shell_exec|exec(?:File)?(?:Sync)?|spawn(?:Sync)?)` +
		`[(\s\[]+f?"(?:[,\s\[]+f?")*(,\s*\w+\s*[,\]])?`)
})

// commands returns the commands that the program plainly starts.
func (p Program) commands() (commands [][]string) {
	if len(p.literals) == 0 {
		return nil
	}
	for _, at := range spawns().FindAllStringSubmatchIndex(p.code, maxUnrolled) {
		first := strings.Count(p.code[:at[0]], `"`)
		args := p.literals[first:][:strings.Count(p.code[at[0]:at[1]], `"`)]
		switch {
		case len(args) == 1:
			args = []string{"sh", "-c", args[0]}
		case at[2] >= 0: // the list goes on with a variable
			args = append(args[:len(args):len(args)], Unknown)
		}
		commands = append(commands, args)
	}
	return commands
}

// Written returns the literals that may name a file which the program changes:
// if it calls anything that writes, all but those that it plainly only reads.
// trees is whether it may remove or move whole directories.
func (p Program) Written() (paths []string, trees bool) {
	calls := strings.FieldsFunc(p.code, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })
	writes := slices.ContainsFunc(calls, func(name string) bool {
		return Listed("write_text write_bytes unlink remove rmtree rename move chmod truncate delete rm_rf "+
			"writeFile writeFileSync appendFile appendFileSync unlinkSync rmSync renameSync chmodSync file_put_contents", name)
	})
	opens := slices.Contains(calls, "open") && slices.ContainsFunc(p.literals, func(mode string) bool { return Listed("w a wb ab wt r+ w+ > >>", mode) })
	if !writes && !opens {
		return nil, false
	}
	around := strings.Split(p.code, `"`)
	for i, literal := range p.literals[:min(len(p.literals), maxFields)] {
		before, after := around[i], around[i+1]
		reads := strings.HasSuffix(before, "open(") && strings.HasPrefix(after, ")") ||
			strings.HasSuffix(before, "readFileSync(") || strings.HasPrefix(after, ").read")
		if !reads && strings.ContainsAny(literal, "./") && !strings.Contains(literal, "\n") {
			paths = append(paths, literal)
		}
	}
	return paths, slices.ContainsFunc(calls, func(name string) bool { return Listed("rmtree rm_rf rmSync rename renameSync move", name) })
}
