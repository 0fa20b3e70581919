// Package diag holds the diagnostic logger.
package diag

import (
	"os"
	"sync"

	"github.com/rs/zerolog"
)

var logger = sync.OnceValue(func() *zerolog.Logger {
	log := zerolog.Nop()
	if name := os.Getenv("RECEIPTS_LOG"); name != "" {
		if level, err := zerolog.ParseLevel(name); err == nil {
			log = zerolog.New(os.Stderr).Level(level).With().Timestamp().Logger()
		}
	}
	return &log
})

// Log returns the logger. It is silent unless RECEIPTS_LOG names a level.
func Log() *zerolog.Logger { return logger() }
