package shell

import (
	"slices"
	"strings"
)

// Options is a program's arguments, sorted into options and operands.
type Options struct {
	Flags    []Flag
	Operands []string
}

// A Flag is one option: "-m" or "--message", with its value if it has one.
type Flag struct{ Name, Value string }

// ParseOptions reads args as GNU getopt does: options may follow operands,
// short ones may be bundled, and "--" ends them. valued lists the options that
// take a value, as in "-m --message".
func ParseOptions(args []string, valued string) Options { return parseOptions(args, valued, true) }

// ParseLeading is ParseOptions for a program whose options end at its first operand.
func ParseLeading(args []string, valued string) Options { return parseOptions(args, valued, false) }

func parseOptions(args []string, valued string, mixed bool) Options {
	var o Options
	for len(args) > 0 {
		arg := args[0]
		switch {
		case arg == "--":
			o.Operands = append(o.Operands, args[1:]...)
			return o
		case len(arg) > 1 && arg[0] == '-':
			args = o.take(arg, args[1:], valued)
		case mixed:
			o.Operands, args = append(o.Operands, arg), args[1:]
		default:
			o.Operands = args
			return o
		}
	}
	return o
}

// take adds the options in arg, and returns rest less any value taken from it.
func (o *Options) take(arg string, rest []string, valued string) []string {
	var flag Flag
	var attached bool
	if strings.HasPrefix(arg, "--") {
		flag.Name, flag.Value, attached = strings.Cut(arg, "=")
	} else {
		for arg = arg[1:]; len(arg) > 1 && !Listed(valued, "-"+arg[:1]); arg = arg[1:] {
			o.Flags = append(o.Flags, Flag{Name: "-" + arg[:1]})
		}
		flag, attached = Flag{"-" + arg[:1], strings.TrimPrefix(arg[1:], "=")}, len(arg) > 1
	}
	if !attached && len(rest) > 0 && Listed(valued, flag.Name) {
		flag.Value, rest = rest[0], rest[1:]
	}
	o.Flags = append(o.Flags, flag)
	return rest
}

// Has reports whether any of the named options was given.
func (o Options) Has(names ...string) bool {
	return slices.ContainsFunc(o.Flags, func(f Flag) bool { return slices.Contains(names, f.Name) })
}

// Values returns the values given to the named options, in order.
func (o Options) Values(names ...string) (values []string) {
	for _, f := range o.Flags {
		if slices.Contains(names, f.Name) {
			values = append(values, f.Value)
		}
	}
	return values
}

// Value returns the last value given to any of the named options, or "".
func (o Options) Value(names ...string) string {
	if values := o.Values(names...); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Operand returns the operand at index i, or "".
func (o Options) Operand(i int) string {
	if i >= 0 && i < len(o.Operands) {
		return o.Operands[i]
	}
	return ""
}

// Listed reports whether word is one of the space-separated words in list.
func Listed(list, word string) bool {
	if !strings.Contains(list, word) { // the usual answer, and far quicker than splitting
		return false
	}
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}
