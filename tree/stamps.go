package tree

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Stamp changes whenever its file is written, even back to the same bytes.
type Stamp struct {
	Path string
	Sum  uint64
}

// MarshalText quotes the path, which need not be UTF-8.
func (s Stamp) MarshalText() ([]byte, error) {
	return strconv.AppendQuote(strconv.AppendUint(nil, s.Sum, 16), s.Path), nil
}

// UnmarshalText reverses MarshalText.
func (s *Stamp) UnmarshalText(data []byte) error {
	sum, path, _ := strings.Cut(string(data), `"`)
	var errSum, errPath error
	s.Sum, errSum = strconv.ParseUint(sum, 16, 64)
	s.Path, errPath = strconv.Unquote(`"` + path)
	return errors.Join(errSum, errPath)
}

// Stamps is the stamps of a set of files.
type Stamps []Stamp

// stampOf includes the change time, which no program can set back.
//
//nolint:gosec,unconvert // only the bits matter, and the types differ between systems
func stampOf(stat *unix.Stat_t) uint64 {
	const prime = 0x100000001b3
	sum := uint64(stat.Ctim.Nano())
	for _, part := range [...]uint64{uint64(stat.Mtim.Nano()), uint64(stat.Size), uint64(stat.Ino), uint64(stat.Mode)} {
		sum = sum*prime ^ part
	}
	return sum
}

// Stamps returns the stamps of the files in paths but not in exempt. A nil
// paths is every file, and a nil exempt is none.
func (s *Snapshot) Stamps(paths, exempt *Paths) Stamps {
	stamps := make(Stamps, 0, len(s.found.stamps)+len(s.added))
	for i, found := range s.found.findings {
		if found != gone && found != folder {
			stamps = append(stamps, Stamp{s.found.index.entries[i].path, s.found.stamps[i]})
		}
	}
	return slices.DeleteFunc(append(stamps, s.added...), func(stamp Stamp) bool {
		return !paths.Covers(stamp.Path) || (exempt != nil && exempt.Covers(stamp.Path))
	})
}

func (s Stamps) sum() (sum uint64) {
	for _, stamp := range s {
		sum += stamp.Sum
	}
	return sum
}

// Written names the files that were written, made or removed between s and
// later, in order.
func (s Stamps) Written(later Stamps) []string {
	if slices.Equal(s, later) {
		return nil
	}
	sides := make(map[Stamp]int, len(s))
	for _, stamp := range s {
		sides[stamp] |= 1
	}
	for _, stamp := range later {
		sides[stamp] |= 2
	}
	written := map[string]bool{}
	for stamp, side := range sides {
		if side != 1|2 {
			written[stamp.Path] = true
		}
	}
	return slices.Sorted(maps.Keys(written))
}
