package git

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"git-receipts/internal/files"
)

// plumbing is Objects on git's own commands, for any repository that git opens.
type plumbing struct {
	repo *Repo

	mu      sync.Mutex
	reader  *Cmd // git cat-file --batch, started at the first read
	request io.WriteCloser
	reply   *bufio.Reader
	stderr  bytes.Buffer
}

// Plumbing returns a store on git's own commands, which the caller must close.
func (r *Repo) Plumbing() Objects { return &plumbing{repo: r} }

func (p *plumbing) Name() string { return "git plumbing" }

func (p *plumbing) start() error {
	reader := p.repo.Git("cat-file", "--batch")
	p.stderr.Reset()
	reader.Stderr = &p.stderr
	request, err := reader.StdinPipe()
	if err != nil {
		return err
	}
	reply, err := reader.StdoutPipe()
	if err != nil {
		return err
	}
	if err := reader.Start(); err != nil {
		return err
	}
	p.reader, p.request, p.reply = reader, request, bufio.NewReaderSize(reply, 64<<10)
	return nil
}

func (p *plumbing) stop() {
	if p.reader != nil {
		_ = p.reader.Process.Kill() // it only reads, and may be in the middle of a reply
		_ = p.reader.Wait()
		p.reader = nil
	}
}

func (p *plumbing) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stop()
}

func (p *plumbing) Read(id string, limit int64) (Object, error) {
	if !p.repo.Format.IsID(id) {
		return Object{}, fmt.Errorf("%w %q", ErrNoObject, id)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.reader == nil {
		if err := p.start(); err != nil {
			return Object{}, fmt.Errorf("run git: %w", err)
		}
	}
	object, err := p.ask(id, limit)
	if err != nil && !errors.Is(err, ErrNoObject) {
		p.stop()
		if !errors.Is(err, files.ErrTooLarge) {
			err = fmt.Errorf("read object %s: %w", id, &Error{"cat-file", 128, strings.TrimSpace(p.stderr.String())})
		}
	}
	return object, err
}

func (p *plumbing) ask(id string, limit int64) (Object, error) {
	if _, err := io.WriteString(p.request, id+"\n"); err != nil {
		return Object{}, err
	}
	header, err := p.reply.ReadString('\n')
	if err != nil {
		return Object{}, err
	}
	fields := strings.Fields(header) // ID, kind and size
	if len(fields) != 3 {
		return Object{}, fmt.Errorf("%w %s", ErrNoObject, id)
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil {
		return Object{}, err
	}
	if size > limit {
		return Object{}, files.TooLarge(limit)
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(p.reply, data)
	return Object{Kind(max(0, slices.Index(kindNames[:], fields[1]))), data[:size]}, err
}

// manyObjects is where one pack becomes cheaper than loose files.
const manyObjects = 100

func (p *plumbing) Write(objects []Object) error {
	packed := pack(p.repo.Format, objects)
	// Loose files fail if git gc removes their empty folder meanwhile; a pack does not.
	if len(objects) <= manyObjects {
		if _, err := p.repo.Git("unpack-objects", "-q").Input(packed).Output(); err == nil {
			return nil
		}
	}
	_, err := p.repo.Git("index-pack", "--stdin").Input(packed).Output()
	return err
}

func (p *plumbing) Ref(name string) (string, error) {
	out, err := p.repo.Run("for-each-ref", "--format=%(objectname) %(refname)", name)
	if id, found, _ := strings.Cut(out, " "); found == name {
		return id, err
	} else if err == nil && p.repo.Garbled(name) { // git passes over it with a warning
		return "", fmt.Errorf("the file of %s holds no ID", name)
	}
	return "", err
}

// Garbled reports whether a ref's file holds neither an ID nor another ref's
// name. Git will neither read nor move such a ref.
func (r *Repo) Garbled(ref string) bool {
	data, err := os.ReadFile(filepath.Join(r.CommonDir, ref))
	content := strings.TrimSpace(string(data))
	return err == nil && !r.Format.IsID(content) && !strings.HasPrefix(content, "ref:")
}

func (p *plumbing) Swap(name, from, to string) error {
	cmd := p.repo.Git(Quietly("update-ref", "--create-reflog", "-m", reflogMessage, name, to, from)...)
	// A signal to our process group must not catch git holding a lock: with
	// reftable, that one lock stops every writer of the repository.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, err := cmd.Output()
	failed, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	if strings.Contains(failed.Stderr, "File exists") || strings.Contains(failed.Stderr, "cannot lock references") {
		return fmt.Errorf("%w: %w", ErrRefLocked, err)
	}
	if now, readErr := p.Ref(name); readErr == nil && now != from {
		return ErrRefMoved
	}
	return err
}

const reflogMessage = "git receipts"
