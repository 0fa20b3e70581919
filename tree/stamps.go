package tree

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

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

// stamper makes stamps, and knows from when a write is sure to change them all.
type stamper struct {
	start   int64        // in nanoseconds, as are the others
	settled atomic.Int64 // when the file system's clock will have moved on
}

// A file system's clock moves in ticks, of whole seconds on the coarsest.
const (
	fineTick   = int64(10 * time.Millisecond)
	coarseTick = int64(2 * time.Second)
)

// stamp includes the change time, which no program can set back.
//
//nolint:unconvert // the types differ between systems
func (s *stamper) stamp(stat *unix.Stat_t) uint64 {
	changed, tick := stat.Ctim.Nano(), fineTick
	if stat.Ctim.Nsec == 0 {
		tick = coarseTick
	}
	if until := min(changed, s.start) + tick; until > s.start {
		s.settleBy(until)
	}
	const prime = 0x100000001b3
	sum := uint64(changed)
	for _, part := range [...]uint64{uint64(stat.Mtim.Nano()), uint64(stat.Size), uint64(stat.Ino), uint64(stat.Mode)} {
		sum = sum*prime ^ part
	}
	return sum
}

// settleBy raises settled to a time, and never lowers it.
func (s *stamper) settleBy(until int64) {
	for {
		if latest := s.settled.Load(); latest >= until || s.settled.CompareAndSwap(latest, until) {
			return
		}
	}
}

// Settle waits until any write to a file will show in its stamp. That is at
// once, unless a file was written within a tick of the snapshot.
func (s *Snapshot) Settle() {
	time.Sleep(time.Until(time.Unix(0, s.found.settled.Load())))
	for _, submodule := range s.submodules {
		submodule.Settle()
	}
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

// FolderStamp tells a folder that was moved from one whose files came and went:
// only the first changes it without modifying it.
type FolderStamp struct {
	Path              string // with a final slash
	Changed, Modified int64
}

// FolderStamps is the stamps of a set of folders.
type FolderStamps []FolderStamp

// overlayFS changes a folder without modifying it, at the first write below it.
const overlayFS = 0x794c7630

// FolderStamps returns the stamps of the tracked folders that paths reach into.
func (s *Snapshot) FolderStamps(paths *Paths) FolderStamps {
	var system unix.Statfs_t
	if unix.Statfs(s.repo.Root, &system) != nil || system.Type == overlayFS {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.found.folders), func(f FolderStamp) bool { return paths.reach(f.Path) == none })
}

// Moved names the folders that were moved between f and later, even away and
// back, which the stamps of their files do not show.
func (f FolderStamps) Moved(later FolderStamps) (moved []string) {
	before := make(map[string]FolderStamp, len(f))
	for _, folder := range f {
		before[folder.Path] = folder
	}
	for _, now := range later {
		if was, ok := before[now.Path]; ok && was.Modified == now.Modified && was.Changed != now.Changed {
			moved = append(moved, now.Path)
		}
	}
	return moved
}
