// Package git runs git, and reads and writes a repository's objects and refs.
// Settings, revisions and the network always come from git itself.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"git-receipts/internal/files"
	"git-receipts/internal/hint"
)

// ErrNoRepo reports a folder that is in no repository.
var ErrNoRepo = errors.New("not in a git repository")

// Repo is an open repository. Its methods may be called concurrently.
type Repo struct {
	Root      string // the top of the work tree; empty if there is none
	GitDir    string // this work tree's own git folder
	CommonDir string // the git folder that all work trees share
	Format    Format
	Scratch   bool // the work tree is a Checkout

	env         []string
	head        Commit
	quarantined bool
	config      func() (Config, error)

	opening sync.Once
	objects Objects
}

// Open opens the repository that holds dir, whatever git's variables say.
func Open(dir string) (*Repo, error) { return open(dir, nil) }

// OpenCurrent opens the repository that this process was started for: the one
// git chose, if git started it as a subcommand or a hook, and otherwise the one
// that holds the current folder.
func OpenCurrent() (*Repo, error) {
	var inherited []string
	if os.Getenv("GIT_EXEC_PATH") != "" {
		inherited = inherit("GIT_DIR", "GIT_WORK_TREE")
	}
	return open(".", inherited)
}

// OpenReceiving opens the repository that is receiving a push, so that the
// objects in its quarantine can be read.
func OpenReceiving() (*Repo, error) {
	repo, err := open(".", inherit("GIT_DIR", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"))
	if err == nil {
		repo.quarantined, repo.Root = true, ""
	}
	return repo, err
}

func inherit(names ...string) (env []string) {
	for _, name := range names {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func open(dir string, inherited []string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoRepo, err)
	}
	repo := &Repo{env: slices.Concat(CleanEnv(), inherited)}
	repo.config = sync.OnceValues(repo.readConfig)
	if len(inherited) == 0 && repo.openPlain(dir) {
		return repo, nil
	}
	// One process answers everything that most commands need to know.
	out, err := command(context.Background(), dir, repo.env, "rev-parse", "--path-format=absolute",
		"--git-dir", "--git-common-dir", "--show-object-format", "--is-inside-work-tree",
		"--revs-only", "--show-cdup", "HEAD^{commit}", "HEAD^{tree}").Text()
	if failed, ok := errors.AsType[*Error](err); ok && strings.Contains(failed.Stderr, "not a git repository") {
		return nil, hint.With(ErrNoRepo, "change to your project's folder, or start a repository with: git init")
	} else if err != nil {
		return nil, err
	}
	if err := repo.describe(dir, strings.Split(out, "\n")); err != nil {
		return nil, err
	}
	if len(inherited) > 0 { // they may be relative to dir, and commands run elsewhere
		repo.env = append(repo.env, "GIT_DIR="+repo.GitDir)
		if repo.Root != "" {
			repo.env = append(repo.env, "GIT_WORK_TREE="+repo.Root)
		}
	}
	return repo, nil
}

// openPlain spares git's start-up, which is half the cost of most commands,
// where git could give only one answer: at the top of the user's own ordinary
// clone, with a commit checked out. At any doubt it leaves the question to git.
func (r *Repo) openPlain(dir string) bool {
	gitDir := filepath.Join(dir, ".git")
	if _, err := os.Lstat(filepath.Join(gitDir, "commondir")); err == nil || !files.OwnFolder(gitDir) || !files.OwnFolder(dir) {
		return false
	}
	r.Root, r.GitDir, r.CommonDir, r.Format = dir, gitDir, gitDir, SHA1
	objects, plain := openLibgit2(r)
	if plain {
		id, _ := objects.Ref("HEAD") // without one, the read fails too
		if commit, err := objects.Read(id, NoLimit); err == nil && commit.Kind == KindCommit {
			r.objects, r.head = objects, Commit{ID: id, Tree: commit.Header("tree")}
			return true
		}
	}
	r.Root = ""
	if objects != nil {
		objects.Close()
	}
	return false
}

func (r *Repo) describe(dir string, lines []string) error {
	if len(lines) < 4 || (lines[2] != string(SHA1) && lines[2] != string(SHA256)) {
		return errors.New("cannot read git's description of the repository: git 2.31 or later is needed, in a path with no line break")
	}
	r.GitDir, r.CommonDir, r.Format = lines[0], lines[1], Format(lines[2])
	rest := lines[4:]
	if n := len(rest); n >= 2 && r.Format.IsID(rest[n-1]) {
		r.head, rest = Commit{ID: rest[n-2], Tree: rest[n-1]}, rest[:n-2]
	}
	if lines[3] == "true" {
		r.Root = filepath.Join(dir, strings.Join(rest, ""))
	} else if len(rest) == 1 && filepath.IsAbs(rest[0]) {
		r.Root = rest[0] // started outside a work tree that git was told of
	}
	return nil
}

// NeedWorkTree fails in a bare repository or inside the git folder.
func (r *Repo) NeedWorkTree() error {
	if r.Root == "" {
		return hint.With(errors.New("there is no work tree here"), "run this in a checkout")
	}
	return nil
}

// StateDir is the folder for this clone's own state. It may not exist yet.
func (r *Repo) StateDir() string { return StateDir(r.CommonDir) }

// StateDir is Repo.StateDir for the clone whose common git folder is given.
func StateDir(commonDir string) string { return filepath.Join(commonDir, "receipts") }

// Command prepares a git command that runs at the top of the work tree.
func (r *Repo) Command(ctx context.Context, args ...string) *Cmd {
	if r.Root == "" {
		return command(ctx, r.GitDir, r.env, args...).With("GIT_DIR=" + r.GitDir)
	}
	return command(ctx, r.Root, r.env, args...)
}

// Git is Command for local work, which needs no deadline.
func (r *Repo) Git(args ...string) *Cmd { return r.Command(context.Background(), args...) }

// Run runs a local git command and returns its output, less the final line end.
func (r *Repo) Run(args ...string) (string, error) { return r.Git(args...).Text() }

// Objects returns the store of objects and refs: libgit2 where it is linked and
// can serve this repository, and git's plumbing otherwise.
func (r *Repo) Objects() Objects {
	r.opening.Do(func() {
		if r.objects == nil && !r.quarantined {
			r.objects, _ = openLibgit2(r)
		}
		if r.objects == nil {
			r.objects = r.Plumbing()
		}
	})
	return r.objects
}

// Close releases the object store. A later read still works, through git.
func (r *Repo) Close() {
	if r.objects != nil {
		r.objects.Close()
		r.objects = r.Plumbing()
	}
}

// GuessCommonDir returns the common git folder of the work tree whose top is
// dir, or "". It starts no git, and so serves only to rule out work quickly.
func GuessCommonDir(dir string) string {
	follow := func(base string, link []byte) string {
		target := strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:"))
		if filepath.IsAbs(target) {
			return target
		}
		return filepath.Join(base, target)
	}
	gitDir := filepath.Join(dir, ".git")
	if info, err := os.Stat(gitDir); err != nil {
		return ""
	} else if info.IsDir() {
		return gitDir
	}
	link, _ := os.ReadFile(gitDir)
	gitDir = follow(dir, link)
	link, _ = os.ReadFile(filepath.Join(gitDir, "commondir")) // only a linked work tree has one
	return follow(gitDir, link)
}
