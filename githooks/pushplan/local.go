package pushplan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/shell"
	"git-receipts/internal/text"
)

// Local is all that a push reads from its own repository. A caller may change
// it, to plan a push that comes after other commands, and may put
// shell.Unknown where it cannot tell what those will leave.
type Local struct {
	git.Config
	// Head is the full name of the current branch, or "HEAD" when detached.
	Head string
	// Refs maps full ref names to object IDs. It has "HEAD" only when detached.
	Refs map[string]string

	repo   *git.Repo
	parsed map[string]string // what git made of each revision; "" for nothing
}

// maxParsed bounds the revisions that git is started for.
const maxParsed = 256

// ErrTooManyRevisions reports more revisions than a push plausibly names. Refs do not count.
var ErrTooManyRevisions = errors.New("too many revisions to look up")

// Read takes a snapshot of repo's refs and config.
func Read(repo *git.Repo) (*Local, error) {
	repo.ExpectConfig()
	out, err := repo.Run("for-each-ref", "--format=%(HEAD)%(objectname) %(refname)")
	if err != nil {
		return nil, fmt.Errorf("list refs: %w", err)
	}
	config, err := repo.Config()
	if err != nil {
		return nil, err
	}
	l := &Local{Config: git.Config{}, Head: "HEAD", Refs: map[string]string{}, repo: repo, parsed: map[string]string{}}
	maps.Copy(l.Config, config)
	for line := range strings.Lines(out) {
		id, name, _ := strings.Cut(strings.TrimSuffix(line[1:], "\n"), " ")
		if l.Refs[name] = id; line[0] == '*' {
			l.Head = name
		}
	}
	switch id := repo.Head().ID; {
	case id == "": // a branch with no commits is in no list
		l.Head, err = repo.Run("symbolic-ref", "HEAD")
	case l.Head == "HEAD":
		l.Refs["HEAD"] = id
	}
	return l, err
}

// Set adds a setting that outranks the others, as git -c does.
func (l *Local) Set(s shell.Setting) {
	l.Config[s.Key] = append(slices.Clip(l.Config[s.Key]), s.Value)
}

// Branch returns the short name of the current branch, or "" when detached.
func (l *Local) Branch() string {
	if l.Head == "HEAD" {
		return ""
	}
	return strings.TrimPrefix(l.Head, heads)
}

// Remote returns the remote that a push goes to, given the one it names, if any.
func (l *Local) Remote(named string) string {
	return cmp.Or(named, l.Get("branch."+l.Branch()+".pushremote"), l.Get("remote.pushdefault"), l.fetchRemote())
}

// fetchRemote returns the current branch's remote, else the only one, else origin.
func (l *Local) fetchRemote() string {
	var remotes []string
	for key := range l.Config {
		if rest, ok := strings.CutPrefix(key, "remote."); ok && strings.HasSuffix(rest, ".url") {
			remotes = append(remotes, strings.TrimSuffix(rest, ".url"))
		}
	}
	if len(remotes) != 1 {
		remotes = []string{"origin"}
	}
	return cmp.Or(l.Get("branch."+l.Branch()+".remote"), remotes[0])
}

// FullName returns the ref that a name means, "HEAD" for HEAD itself, or "".
func (l *Local) FullName(name string) string {
	if name == "HEAD" || name == "@" {
		return "HEAD"
	}
	for _, ref := range spellings(name) {
		if l.Refs[ref] != "" {
			return ref
		}
	}
	return ""
}

// Resolve returns the ID of the object that rev names, or shell.Unknown.
func (l *Local) Resolve(rev string) (string, error) {
	name, steps := rev, ""
	if i := strings.IndexAny(rev, "~^"); i > 0 {
		name, steps = rev[:i], rev[i:]
	}
	ref := l.FullName(name)
	if ref == "HEAD" {
		ref = l.Head
	}
	id := l.Refs[ref]
	switch {
	case !shell.Known(rev + ref + id):
		return shell.Unknown, nil
	case id != "" && steps == "":
		return id, nil
	}
	name = cmp.Or(id, name) + steps
	if _, ok := l.parsed[name]; !ok {
		if len(l.parsed) == maxParsed {
			return "", hint.With(ErrTooManyRevisions, "push fewer at a time")
		}
		l.parsed[name], _ = l.repo.Run("rev-parse", "--verify", "--quiet", "--end-of-options", name)
	}
	if l.parsed[name] == "" {
		err := fmt.Errorf("%w: %s", git.ErrUnknownRevision, text.Line(rev))
		return "", hint.With(err, "name a local branch, tag or commit; to list them: git show-ref --heads --tags")
	}
	return l.parsed[name], nil
}

func (l *Local) names() []string { return slices.Sorted(maps.Keys(l.Refs)) }
