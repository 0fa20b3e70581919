package notes

import (
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"git-receipts/internal/git"
	"git-receipts/internal/gittest"
)

// TestMain turns the test binary into a writer when a test starts it as one.
func TestMain(m *testing.M) {
	if name := os.Getenv(writerVariable); name != "" {
		os.Exit(writeAsProcess(name))
	}
	gittest.Main(m)
}

// backend is a way to reach a repository's objects.
type backend string

const (
	byDefault  backend = "default" // libgit2, where it is linked
	byPlumbing backend = "plumbing"
	onSHA256   backend = "sha256"
)

func (b backend) open(dir string) (*Store, error) {
	repo, err := git.Open(dir)
	if err != nil {
		return nil, err
	} else if b != byPlumbing {
		return Open(repo), nil
	}
	objects := repo.Plumbing()
	return newStore(repo, func() git.Objects { return objects }), nil
}

func eachBackend(t *testing.T, test func(*testing.T, *clone)) {
	onBackends(t, test, byDefault, byPlumbing, onSHA256)
}

// eachStore is for costly tests: it takes git's plumbing only on SHA-256.
func eachStore(t *testing.T, test func(*testing.T, *clone)) { onBackends(t, test, byDefault, onSHA256) }

func onBackends(t *testing.T, test func(*testing.T, *clone), backends ...backend) {
	t.Parallel()
	for _, b := range backends {
		t.Run(string(b), func(t *testing.T) {
			t.Parallel()
			test(t, newClone(t, b))
		})
	}
}

// clone is a scratch repository and its store. A step that fails ends the test.
type clone struct {
	*gittest.Repo
	*Store
	backend backend
	t       gittest.T
}

func newClone(t gittest.T, b backend) *clone {
	format := git.SHA1
	if b == onSHA256 {
		format = git.SHA256
	}
	return attach(t, b, gittest.New(t, "--object-format="+string(format)))
}

func attach(t gittest.T, b backend, repo *gittest.Repo) *clone {
	store, err := b.open(repo.Dir)
	gittest.Must(t, err)
	t.Cleanup(func() { store.objects().Close() })
	return &clone{repo, store, b, t}
}

// origin makes a bare repository, and returns it also as c's remote.
func (c *clone) origin() (*clone, Remote) {
	bare := c.Bare()
	return attach(c.t, c.backend, bare), Remote{"origin", bare.Dir}
}

// peer returns another clone with the same origin.
func (c *clone) peer(remote Remote) *clone {
	peer := newClone(c.t, c.backend)
	peer.Git("remote", "add", remote.Name, remote.URL)
	return peer
}

func keyIn(format git.Format, name any) string {
	return format.Hash(git.Object{Kind: git.KindBlob, Data: fmt.Append(nil, name)})
}

// key returns the ID of a tree that the repository lacks.
func (c *clone) key(name any) string { return keyIn(c.repo.Format, name) }

// record returns a sealed record on the first key, filed under them all.
func record(outcome Outcome, keys ...string) *Receipt {
	r := &Receipt{
		Check: "test", Outcome: outcome, Time: time.Now(), Platform: "linux/amd64",
		Tree: keys[0], Keys: keys, Definition: strings.Repeat("d", 64), Nonce: rand.Text(),
	}
	switch outcome {
	case Passed:
		r.Exit = new(0)
	case Failed:
		r.Exit = new(1)
	}
	return sealed(r)
}

func sealed(r *Receipt) *Receipt {
	if err := r.Seal(); err != nil {
		panic(err)
	}
	return r
}

func revocation(target *Receipt) *Receipt {
	r := record(Revoked, target.Keys...)
	r.Revokes = target.ID
	return sealed(r)
}

// add stores a new record.
func (c *clone) add(outcome Outcome, keys ...string) *Receipt {
	c.t.Helper()
	r := record(outcome, keys...)
	gittest.Must(c.t, c.Append(r))
	return r
}

func (c *clone) view() *View {
	c.t.Helper()
	view, err := c.View()
	gittest.Must(c.t, err)
	return view
}

func (c *clone) note(key string) Note {
	c.t.Helper()
	note, err := c.view().Note(key)
	gittest.Must(c.t, err)
	return note
}

func ids(records []*Receipt) (ids []string) {
	for _, r := range records {
		ids = append(ids, r.ID)
	}
	slices.Sort(ids)
	return ids
}

// holds checks that the store has exactly these records, each under all its keys.
func (c *clone) holds(want ...*Receipt) {
	c.t.Helper()
	view := c.view()
	all, err := view.Find("")
	if err != nil || !slices.Equal(ids(all), ids(want)) {
		c.t.Fatalf("the store holds %q, want %q: %v", ids(all), ids(want), err)
	}
	for _, r := range want {
		for _, key := range r.Keys {
			if note, err := view.Note(key); !slices.Contains(ids(note.Records), r.ID) {
				c.t.Fatalf("%s is not under %s: %v", r.ID, key, err)
			}
		}
	}
}

// lay commits a notes tree of exactly these files, as another tool might.
func (c *clone) lay(ref string, files map[string]string) {
	c.t.Helper()
	var stream strings.Builder
	fmt.Fprintf(&stream, "commit %s\ncommitter Other <other@example.com> 1 +0000\ndata 0\n", ref)
	if parent, err := c.Try("rev-parse", "--verify", "--quiet", ref); err == nil {
		fmt.Fprintf(&stream, "from %s\ndeleteall\n", parent)
	}
	for path, content := range files {
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", path, len(content), content)
	}
	_, err := c.repo.Git("fast-import", "--quiet").Input([]byte(stream.String())).Output()
	gittest.Must(c.t, err)
}

// pathAt returns where a key is filed under so many folders.
func pathAt(key string, depth int) string {
	if depth == 0 {
		return key
	}
	return key[:2] + "/" + pathAt(key[2:], depth-1)
}

// script writes an executable file and returns its path.
func (c *clone) script(name, body string) string {
	c.t.Helper()
	c.Write(name, "#!/bin/sh\n"+body+"\n")
	gittest.Must(c.t, os.Chmod(c.Path(name), 0o700))
	return c.Path(name)
}
