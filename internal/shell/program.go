package shell

import (
	"regexp"
	"strings"
	"sync"
)

// A Program is code in another language that a line hands to an interpreter,
// as in python -c. It is only skimmed, for its calls and its string literals.
type Program struct {
	// Code is the program with each string literal replaced by a lone quote.
	Code string
	// Strings are the literals, in order.
	Strings []string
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
		code = c.Stdin
	}
	var p Program
	p.Code = literals().ReplaceAllStringFunc(code, func(literal string) string {
		if literal[0] == '#' {
			return ""
		}
		p.Strings = append(p.Strings, strings.Trim(literal, literal[:1]))
		return `"`
	})
	return p
}

var literals = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)#[^\n]*|""".*?"""|'''.*?'''|"(?:[^"\\]|\\.)*"?|'(?:[^'\\\n]|\\.)*'|` + "`[^`]*`")
})

// spawns matches a call that starts a process, with its leading literal arguments.
var spawns = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:system|[pP]open|run|call|check_call|check_output|getoutput|shell_exec|exec(?:File)?(?:Sync)?|spawn(?:Sync)?)` +
		`[(\s\[]+f?"(?:[,\s\[]+f?")*(,\s*\w+\s*[,\]])?`)
})

// commands returns the commands that the program plainly starts.
func (p Program) commands() (commands [][]string) {
	if len(p.Strings) == 0 {
		return nil
	}
	for _, at := range spawns().FindAllStringSubmatchIndex(p.Code, maxUnrolled) {
		first := strings.Count(p.Code[:at[0]], `"`)
		args := p.Strings[first:][:strings.Count(p.Code[at[0]:at[1]], `"`)]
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
