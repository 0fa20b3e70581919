// Package extract finds what a coding agent's message says the agent did.
// It reads nothing but the message and judges nothing.
package extract

// MaxMessage is the size in bytes of the longest message that callers should
// pass to [Find].
const MaxMessage = 1 << 20

// Find returns the claims in a Markdown message, in order and without repeats.
func Find(message string) []Claim {
	return nil
}
