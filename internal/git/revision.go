package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

// ErrUnknownRevision reports a name that leads to no commit.
var ErrUnknownRevision = errors.New("unknown revision")

// Commit is a commit and its content.
type Commit struct {
	ID      string
	Tree    string
	Subject string // set only by Log
}

// Short abbreviates an object ID for messages.
func Short(id string) string { return id[:min(len(id), 10)] }

// Head returns the commit that was checked out when the repository was opened.
// Its ID is empty on a branch with no commits.
func (r *Repo) Head() Commit { return r.head }

// Resolve returns the commit that rev names, through any tags.
func (r *Repo) Resolve(rev string) (Commit, error) {
	if rev == "HEAD" || rev == r.head.ID {
		if r.head.ID == "" {
			return Commit{}, hint.With(fmt.Errorf("%w: HEAD has no commits yet", ErrUnknownRevision), "git commit")
		}
		return r.head, nil
	}
	id := rev
	if !r.Format.IsID(rev) {
		var err error
		if id, err = r.Run("rev-parse", "--verify", "--quiet", "--end-of-options", rev); ExitCode(err) != 0 || !r.Format.IsID(id) {
			return Commit{}, unknownRevision(rev)
		}
	}
	id, object, err := r.Peel(id)
	if errors.Is(err, ErrNoObject) || (err == nil && object.Kind != KindCommit) {
		return Commit{}, unknownRevision(rev)
	}
	return Commit{ID: id, Tree: object.Header("tree")}, err
}

func unknownRevision(rev string) error {
	return hint.With(fmt.Errorf("%w %q: no such commit here", ErrUnknownRevision, rev), "check the name, or fetch it first")
}

// Peel follows tags from id to the object they name.
func (r *Repo) Peel(id string) (string, Object, error) {
	for {
		object, err := r.Objects().Read(id, NoLimit)
		if err != nil || object.Kind != KindTag {
			return id, object, err
		}
		id = object.Header("object")
	}
}

// Select returns the commits that revisions and ranges (A..B) name, each once.
// A range gives its newest commit first.
func (r *Repo) Select(revs ...string) ([]Commit, error) {
	var commits []Commit
	for _, rev := range revs {
		if strings.Contains(rev, "..") && !strings.HasPrefix(rev, ":/") {
			inRange, err := r.Log("--end-of-options", rev)
			if err != nil {
				return nil, err
			}
			commits = append(commits, inRange...)
			continue
		}
		commit, err := r.Resolve(rev)
		if err != nil {
			return nil, err
		}
		commits = append(commits, commit)
	}
	seen := make(map[string]bool, len(commits))
	return slices.DeleteFunc(commits, func(c Commit) bool {
		repeated := seen[c.ID]
		seen[c.ID] = true
		return repeated
	}), nil
}

// Log returns the commits that git rev-list lists for args.
func (r *Repo) Log(args ...string) ([]Commit, error) {
	commits, err := readCommits(r.revList(args...))
	if failed, ok := errors.AsType[*Error](err); ok && (strings.Contains(failed.Stderr, "bad revision") || strings.Contains(failed.Stderr, "Invalid revision")) {
		return nil, unknownRevision(text.Line(args[len(args)-1]))
	}
	return commits, err
}

// Walk is Log for any number of IDs, each perhaps with a ^ before it. Those that
// this repository lacks are passed over.
func (r *Repo) Walk(ids []string, args ...string) ([]Commit, error) {
	cmd := r.revList(append([]string{"--ignore-missing", "--stdin"}, args...)...)
	return readCommits(cmd.Input([]byte(strings.Join(ids, "\n") + "\n")))
}

func (r *Repo) revList(args ...string) *Cmd {
	return r.Git(slices.Concat([]string{"rev-list", "--format=%H %T %s"}, args, []string{"--"})...)
}

func readCommits(cmd *Cmd) (commits []Commit, err error) {
	out, err := cmd.Text()
	for line := range strings.SplitSeq(out, "\n") {
		if fields := strings.SplitN(line, " ", 3); len(fields) == 3 { // not rev-list's own "commit ID" line
			commits = append(commits, Commit{fields[0], fields[1], fields[2]})
		}
	}
	return commits, err
}

// Fetched reports whether the last fetch brought a commit from an address. A CI
// job fetches its commit so, from a ref that the server may hide or move.
func (r *Repo) Fetched(id, url string) bool {
	// FETCH_HEAD has the address without its user and its .git.
	place := strings.TrimSuffix(strings.TrimRight(url[strings.LastIndex(url, "@")+1:], "/"), ".git")
	data, _ := os.ReadFile(filepath.Join(r.GitDir, "FETCH_HEAD"))
	return id != "" && slices.ContainsFunc(strings.Split(string(data), "\n"), func(line string) bool {
		return strings.HasPrefix(line, id+"\t") && strings.HasSuffix(line, place)
	})
}
