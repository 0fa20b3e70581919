package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// chain is the files of one hash chain: the live file at path, the archives
// that rotation has set aside, and the head file. The head file holds the link
// of the newest line, which shows a file cut short, and is the writers' lock.
type chain struct {
	path     string
	rotateAt int64
	register register
}

const (
	private = 0o600
	// headSize is the head file's length. It never changes, so the file is
	// rewritten by a single write that needs no new space.
	headSize = 80
	// lockPatience bounds the wait for a writer that has been suspended.
	lockPatience = 5 * time.Second
)

func (c chain) headPath() string { return c.path + ".head" }

// lock opens the head file and locks it until it is closed.
func (c chain) lock(flag, how int) (*os.File, error) {
	f, err := os.OpenFile(c.headPath(), flag, private)
	if err != nil {
		return nil, err
	}
	fd := int(f.Fd())
	if err := syscall.Flock(fd, how|syscall.LOCK_NB); !errors.Is(err, syscall.EWOULDBLOCK) {
		return keepIfLocked(f, err)
	}
	locked := make(chan error, 1)
	go func() { locked <- syscall.Flock(fd, how) }()
	select {
	case err := <-locked:
		return keepIfLocked(f, err)
	case <-time.After(lockPatience):
		go func() {
			<-locked
			f.Close()
		}()
		return keepIfLocked(nil, errors.New("another process holds it"))
	}
}

func keepIfLocked(f *os.File, err error) (*os.File, error) {
	if err != nil {
		f.Close()
		return nil, fmt.Errorf("lock the ledger: %w", err)
	}
	return f, nil
}

func readHead(f *os.File) link {
	buf := make([]byte, headSize)
	n, _ := f.ReadAt(buf, 0) // a short or unreadable head is no head
	return parseLink(strings.TrimSpace(string(buf[:n])))
}

func writeHead(f *os.File, k link) error {
	s := k.String()
	_, err := f.WriteAt([]byte(s+strings.Repeat(" ", headSize-1-len(s))+"\n"), 0)
	return err
}

// head returns the newest line's link, or the zero link.
func (c chain) head() link {
	if c.path == "" {
		return link{}
	}
	f, err := c.lock(os.O_RDONLY, syscall.LOCK_SH)
	if err != nil {
		return link{}
	}
	defer f.Close()
	return readHead(f)
}

// archives returns the numbers of the rotated files, oldest first.
func (c chain) archives() ([]int, error) {
	entries, err := os.ReadDir(filepath.Dir(c.path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var numbers []int
	for _, entry := range entries {
		n, err := strconv.Atoi(strings.TrimPrefix(filepath.Ext(entry.Name()), "."))
		if err == nil && entry.Name() == filepath.Base(c.archivePath(n)) {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers, nil
}

func (c chain) archivePath(n int) string { return fmt.Sprintf("%s.%06d", c.path, n) }

// newestArchive returns the highest archive number, or 0.
func (c chain) newestArchive() (int, error) {
	numbers, err := c.archives()
	return slices.Max(append(numbers, 0)), err
}

// snapshot is a chain as it stood at one moment, whatever is written later.
type snapshot struct {
	head     link
	archives []string
	live     *os.File // nil if there is none
	size     int64    // of live
}

func (c chain) snapshot() (*snapshot, error) {
	var s snapshot
	if c.path == "" {
		return &s, nil
	}
	// Without a head file there is no writer to wait for.
	if f, err := c.lock(os.O_RDONLY, syscall.LOCK_SH); err == nil {
		defer f.Close()
		s.head = readHead(f)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	numbers, err := c.archives()
	if err != nil {
		return nil, err
	}
	for _, n := range numbers {
		s.archives = append(s.archives, c.archivePath(n))
	}
	s.live, s.size, err = openSized(c.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return &s, nil
}

// files counts the snapshot's files; the last is the live one.
func (s *snapshot) files() int {
	if s.live == nil {
		return len(s.archives)
	}
	return len(s.archives) + 1
}

// read calls use with file i, counting from the oldest.
func (s *snapshot) read(i int, use func(f *os.File, size int64) error) error {
	if i == len(s.archives) {
		return use(s.live, s.size)
	}
	f, size, err := openSized(s.archives[i])
	if err != nil {
		return err
	}
	defer f.Close()
	return use(f, size)
}

func (s *snapshot) close() {
	if s.live != nil {
		s.live.Close()
	}
}

func openSized(path string) (*os.File, int64, error) {
	if err := checkRegular(path); err != nil {
		return nil, 0, err
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	info, err := f.Stat()
	if err != nil {
		f.Close()
		return nil, 0, err
	}
	return f, info.Size(), nil
}

// checkRegular refuses folders, and the pipes and devices that could block.
func checkRegular(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() && path != os.DevNull {
		return fmt.Errorf("%s is not a regular file", path)
	}
	return err
}
