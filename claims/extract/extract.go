// Package extract finds what a coding agent's message says the agent did.
// It reads nothing but the message and judges nothing.
//
// A message is cut into Markdown blocks, sentences and clauses. Each clause gets
// a subject, a verb and a mood, and only those that report a fact in the author's
// own voice are matched against the kinds of claim. The words of each language
// are data, under vocabulary/.
package extract

import (
	"slices"
	"strings"

	"git-receipts/internal/text"
)

// MaxMessage is the size in bytes of the longest message that callers should
// pass to [Find].
const MaxMessage = 1 << 20

// maxQuoted is the length in characters of [Claim.Sentence].
const maxQuoted = 200

// Find returns the claims in a Markdown message, in order and without repeats.
// It takes time linear in the message's length.
func Find(message string) []Claim {
	if !mayClaim(message) {
		return nil
	}
	return read(message)
}

func read(message string) []Claim {
	f := finder{findings: newFindings()}
	for _, b := range readBlocks(message) {
		f.block(b)
	}
	return f.result()
}

// finder reads a message from top to bottom.
type finder struct {
	findings
	outline outline
	scope   scope // what the current line inherits from its lead-in
	topic   topic // the checks that "it" or "all" would mean
}

func (f *finder) block(b block) {
	f.scope = f.outline.enter(b)
	if b.kind == row {
		f.row(cells(b.text), b.header)
		return
	}
	if strings.HasPrefix(b.text, unticked) {
		f.outline.open(b, scope{muted: true})
		return
	}
	// A ticked box is a report even under "Test plan".
	f.scope.muted = f.scope.muted && !strings.HasPrefix(b.text, ticked)
	f.outline.open(b, f.line(b.text))
}

// row reads a table's row as a label and its values. Under a header that names
// a check or a deed, a cell is also the value of that header.
func (f *finder) row(row, header []string) {
	if names := scan(header[0]); names.has(fresh, create, add) && names.has(file) {
		f.scope.lists = File
	}
	f.line(strings.Join(row, ": "))
	for i, cell := range row[:min(len(row), len(header))] {
		if len(header[i]) > maxInflected {
			continue
		}
		label := scan(header[i])
		if label.has(past) && label.has(commit, push, merge, deploy, tag) || slices.ContainsFunc(label, token.isCheck) {
			f.line(header[i] + ": " + cell)
		}
	}
}

// line reads a line's sentences and returns what it would pass on as a lead-in.
func (f *finder) line(line string) scope {
	if len(f.scope.topic) > 0 {
		f.topic = topic{checks: f.scope.topic}
	} else if f.topic.age > 0 || f.scope.inList {
		f.topic = topic{}
	}
	var last *clause
	for i, words := range sentences(line) {
		f.startSentence(func() string { return quoted(line, words) })
		if all := f.sentence(words, f.scope.muted); len(all) > 0 {
			last = all[len(all)-1]
			if i == 0 {
				f.listEntry(all[0])
			}
		}
		f.fillIn(words.flat())
		f.topic.endSentence()
	}
	return f.leadIn(last)
}

func (f *finder) sentence(words phrase, muted bool) []*clause {
	all := clauses(words)
	setMoods(all, words.last().is(question), muted)
	for _, c := range all {
		f.retract(c)
		f.outcome(c)
		f.deeds(c)
		f.asides(c, muted || !c.holds())
	}
	return all
}

// asides reads what stands in brackets in c as sentences about the word before them.
func (f *finder) asides(c *clause, muted bool) {
	outer := f.scope
	f.scope.ticked = c.passesAll() // "all green (lint, tests)"
	for _, t := range c.words {
		// A lone "(committed)" only describes its noun.
		if len(t.aside) > 1 || t.aside.has(pass, clean, fail, tick, cross) {
			f.topic.set(checksOf(t, t.is(narrow)))
			f.sentence(t.aside, muted)
		}
	}
	f.scope = outer
}

// quoted returns a sentence as it was written, less its markup.
func quoted(line string, words phrase) string {
	source := line[words[0].start:words.last().end]
	if aside := words.last().aside; len(aside) > 0 {
		source = line[words[0].start:aside.last().end] + ")"
	}
	return text.Clip(strings.ReplaceAll(source, "**", ""), maxQuoted)
}
