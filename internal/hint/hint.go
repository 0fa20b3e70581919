// Package hint attaches the next step to an error.
package hint

import (
	"errors"
	"slices"
)

type hinted struct {
	error
	step string
}

func (h *hinted) Unwrap() error { return h.error }

// With returns err with a step that the user can take next. A nil err stays nil.
func With(err error, step string) error {
	if err == nil {
		return nil
	}
	return &hinted{err, step}
}

// Of returns the steps attached to err, in the order they were attached.
func Of(err error) []string {
	var steps []string
	for h := (*hinted)(nil); errors.As(err, &h); err = h.error {
		steps = append(steps, h.step)
	}
	slices.Reverse(steps)
	return steps
}
