package install

import (
	"slices"
	"strings"
)

// What we add to a file of the user's goes between two comments, so that taking
// it out restores the file byte for byte.
const (
	blockStart = "# >>> git-receipts (undo with: git receipts uninstall git)"
	blockEnd   = "# <<< git-receipts"
)

func splitLines(content string) []string { return slices.Collect(strings.Lines(content)) }

// withBlock returns lines, joined, with body as a block before line number at.
func withBlock(lines []string, at int, indent, eol, body string) string {
	var block strings.Builder
	for line := range strings.SplitSeq(blockStart+"\n"+body+"\n"+blockEnd, "\n") {
		block.WriteString(indent + line + eol)
	}
	before, after := strings.Join(lines[:at], ""), strings.Join(lines[at:], "")
	if before != "" && !strings.HasSuffix(before, "\n") {
		return before + eol + strings.TrimSuffix(block.String(), eol)
	}
	return before + block.String() + after
}

// withoutBlock undoes withBlock. Content with no whole block is returned as it is.
func withoutBlock(content string) string {
	lines := splitLines(content)
	find := func(mark string) int {
		return slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == mark })
	}
	start, end := find(blockStart), find(blockEnd)
	if start < 0 || end < start {
		return content
	}
	before := strings.Join(lines[:start], "")
	if !strings.HasSuffix(lines[end], "\n") {
		return strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r")
	}
	return before + strings.Join(lines[end+1:], "")
}
