package hooks

import (
	"fmt"
	"time"
)

// guarded calls f and turns a panic into an error. Given a limit, it also gives
// up after that long, leaving f to end with the process.
func guarded[T any](limit time.Duration, f func() (T, error)) (value T, err error) {
	if limit == 0 {
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("internal error: %v", p)
			}
		}()
		return f()
	}
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := guarded(0, f)
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-time.After(limit):
		return value, fmt.Errorf("unfinished after %v", limit)
	}
}
