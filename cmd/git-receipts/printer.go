package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"github.com/fatih/color"
	"golang.org/x/term"

	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

// printer writes to one stream. Callers pass other people's text through
// text.Line before they print it.
type printer struct {
	io.Writer
	Terminal bool
	colour   bool
	failure  error // of the first write that failed
}

func newPrinter(f *os.File) *printer {
	terminal := term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
	return &printer{Writer: f, Terminal: terminal, colour: terminal && os.Getenv("NO_COLOR") == ""}
}

// Printf writes formatted text.
func (p *printer) Printf(format string, args ...any) {
	if _, err := fmt.Fprintf(p, format, args...); err != nil && p.failure == nil && !errors.Is(err, syscall.EPIPE) {
		p.failure = err
	}
}

// JSON writes v as indented JSON that is safe to show in a terminal or CI log.
func (p *printer) JSON(v any) error {
	var encoded, safe strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return err
	}
	for _, r := range strings.NewReplacer("##[", `#\u0023[`, "##vso[", `#\u0023vso[`).Replace(encoded.String()) {
		if r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := io.WriteString(p, safe.String())
	return err
}

// Error writes err and its hints.
func (p *printer) Error(err error) { p.problem(p.Red("error:"), err) }

// Warn is Error for a problem that does not stop the command.
func (p *printer) Warn(err error) { p.problem(p.Yellow("warning:"), err) }

func (p *printer) problem(label string, err error) {
	p.Printf("%s %s\n", label, text.Block(err.Error()))
	for _, step := range hint.Of(err) {
		p.Hint(step)
	}
}

// Hint writes the step that the user can take next.
func (p *printer) Hint(step string) { p.Printf("%s %s\n", p.Yellow("hint:"), text.Block(step)) }

// Green marks what went well.
func (p *printer) Green(s string) string { return p.paint(color.FgGreen, s) }

// Red marks what went wrong.
func (p *printer) Red(s string) string { return p.paint(color.FgRed, s) }

// Yellow marks what needs attention.
func (p *printer) Yellow(s string) string { return p.paint(color.FgYellow, s) }

// Dim marks detail.
func (p *printer) Dim(s string) string { return p.paint(color.Faint, s) }

func (p *printer) paint(attribute color.Attribute, s string) string {
	if !p.colour {
		return s
	}
	paint := color.New(attribute)
	paint.EnableColor()
	return paint.Sprint(s)
}

// pad fills s with spaces to a column's width; paint it afterwards.
func pad(s string, width int) string {
	return s + strings.Repeat(" ", max(0, width-utf8.RuneCountInString(s)))
}
