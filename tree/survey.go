package tree

import (
	"errors"
	"hash/maphash"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"git-receipts/internal/git"
)

// finding is what the disk holds at an index entry's path.
type finding uint8

const (
	gone      finding = iota
	clean             // the stat data proves that the entry is right
	otherMode         // only the type or the executable bit differs, which git may be set to disregard
	suspect           // the content may differ
	folder            // a folder, where the index has a submodule or a file
)

// survey compares the disk with the index by stat data alone, on every core.
// It decides nothing that needs git's rules: it only narrows down what git is
// then asked about.
type survey struct {
	stamper
	index    *index
	findings []finding // one for each entry
	stamps   []uint64  // likewise
	empty    string    // the raw ID of the empty blob
	workers  errgroup.Group

	mu        sync.Mutex
	folders   FolderStamps
	strangers []string // names on disk that the index lacks, ignored or not
	// needIndex is set where git cannot tell what is untracked without the
	// index: under a nested .git, or where the disk spells a name another way.
	needIndex bool
}

func surveyDisk(root string, idx *index, format git.Format) (*survey, error) {
	s := &survey{
		index: idx, findings: make([]finding, len(idx.entries)), stamps: make([]uint64, len(idx.entries)),
		empty: git.NewEntry("", 0, format.Hash(git.Object{Kind: git.KindBlob})).Raw,
	}
	s.start = time.Now().UnixNano()
	fd, err := openFolder(unix.AT_FDCWD, root+"/")
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: root, Err: err}
	}
	s.workers.SetLimit(2 * runtime.GOMAXPROCS(0))
	err = s.visit(fd, "", 0, len(idx.entries))
	return s, errors.Join(err, s.workers.Wait())
}

func openFolder(parent int, name string) (int, error) {
	for {
		fd, err := unix.Openat(parent, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		if !errors.Is(err, unix.EINTR) {
			return fd, err
		}
	}
}

func absent(err error) bool {
	return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP)
}

// visit surveys the entries from first up to end, which are all that the open
// folder holds. It closes the folder.
func (s *survey) visit(fd int, prefix string, first, end int) error {
	defer unix.Close(fd)
	s.stampFolder(fd, prefix)
	var present []string
	var files []int
	for i := first; i < end; {
		path := s.index.entries[i].path
		name, _, nested := strings.Cut(path[len(prefix):], "/")
		if !nested {
			files, i = append(files, i), i+1
			continue
		}
		below := path[:len(prefix)+len(name)+1]
		from, to := i, i+max(1, span(s.index.entries[i:end], below))
		i = to
		child, err := openFolder(fd, name)
		if absent(err) {
			continue
		} else if err != nil {
			return &fs.PathError{Op: "open", Path: below, Err: err}
		}
		present = append(present, name)
		visit := func() error { return s.visit(child, below, from, to) }
		if !s.workers.TryGo(visit) { // every worker is busy
			if err := visit(); err != nil {
				return err
			}
		}
	}
	if err := s.statAll(fd, len(prefix), files); err != nil {
		return err
	}
	present = slices.Grow(present, len(files))
	for _, i := range files {
		e := &s.index.entries[i]
		if found := s.findings[i]; found != gone && (found != folder || e.mode() == git.ModeSubmodule) {
			present = append(present, e.path[len(prefix):])
		}
	}
	return s.findStrangers(fd, prefix, slices.Compact(present))
}

func (s *survey) stampFolder(fd int, path string) {
	var stat unix.Stat_t
	if path != "" && unix.Fstat(fd, &stat) == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.folders = append(s.folders, FolderStamp{path, stat.Ctim.Nano(), stat.Mtim.Nano()})
	}
}

// filesPerWorker is where sharing out one folder's files starts to pay.
const filesPerWorker = 2048

func (s *survey) statAll(fd, nameAt int, files []int) error {
	if len(files) > filesPerWorker {
		var halves errgroup.Group
		halves.Go(func() error { return s.statAll(fd, nameAt, files[:len(files)/2]) })
		return errors.Join(s.statAll(fd, nameAt, files[len(files)/2:]), halves.Wait())
	}
	var stat unix.Stat_t
	for _, i := range files {
		e := &s.index.entries[i]
		if err := lstatAt(fd, e.path[nameAt:], &stat); err == nil {
			s.findings[i], s.stamps[i] = s.compare(e, &stat), s.stamp(&stat)
		} else if !absent(err) {
			return &fs.PathError{Op: "stat", Path: e.path, Err: err}
		}
	}
	return nil
}

func lstatAt(fd int, name string, stat *unix.Stat_t) error {
	for {
		if err := unix.Fstatat(fd, name, stat, unix.AT_SYMLINK_NOFOLLOW); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// compare goes by the low 32 bits of each number, which are all that the index keeps.
func (s *survey) compare(e *entry, stat *unix.Stat_t) finding {
	mode := git.ModeFile
	switch kind := stat.Mode & unix.S_IFMT; {
	case kind == unix.S_IFDIR:
		return folder
	case kind == unix.S_IFLNK:
		mode = git.ModeSymlink
	case stat.Mode&unix.S_IXUSR != 0:
		mode = git.ModeExecutable
	}
	sameStat := e.field(atMtime) == uint32(stat.Mtim.Sec) && e.field(atMtime+4) == uint32(stat.Mtim.Nsec) &&
		e.field(atCtime) == uint32(stat.Ctim.Sec) && e.field(atCtime+4) == uint32(stat.Ctim.Nsec) &&
		e.field(atInode) == uint32(stat.Ino) && e.field(atSize) == uint32(stat.Size)
	// Like git, distrust a file written in the second that the index was, and
	// an entry whose size git zeroed for that reason.
	racy := int64(e.field(atMtime)) >= s.index.written || (stat.Size == 0 && e.fixed[statSize:] != s.empty)
	switch {
	case !sameStat || racy || !e.staged():
		return suspect
	case mode != e.mode():
		return otherMode
	}
	return clean
}

var listingBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// findStrangers lists the folder, in which the tracked names were found.
func (s *survey) findStrangers(fd int, prefix string, tracked []string) error {
	buffer, _ := listingBuffers.Get().(*[32 << 10]byte)
	defer listingBuffers.Put(buffer)
	names := make([]string, 0, len(tracked)+1)
	for {
		n, err := unix.ReadDirent(fd, buffer[:])
		if err != nil && !errors.Is(err, unix.EINTR) {
			return &fs.PathError{Op: "list", Path: "./" + prefix, Err: err}
		} else if err == nil && n == 0 {
			break
		}
		_, _, names = unix.ParseDirent(buffer[:max(n, 0)], -1, names)
	}
	if sameNames(names, tracked) {
		return nil
	}
	unlisted := make(map[string]bool, len(tracked))
	for _, name := range tracked {
		unlisted[name] = true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range names {
		switch {
		case unlisted[name]:
			delete(unlisted, name)
		case name == ".git":
			s.needIndex = s.needIndex || prefix != ""
		default:
			s.strangers = append(s.strangers, prefix+name)
		}
	}
	s.needIndex = s.needIndex || len(unlisted) > 0
	return nil
}

// sameNames compares two sets of names without sorting them. Their sizes alone
// would not do: a disk that folds case finds a name that it lists another way.
func sameNames(a, b []string) bool {
	if len(a) != len(b) {
		return false
	}
	seed, difference := maphash.MakeSeed(), uint64(0)
	for i := range a {
		difference += maphash.String(seed, a[i]) - maphash.String(seed, b[i])
	}
	return difference == 0
}
