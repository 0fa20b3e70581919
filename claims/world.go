package claims

import (
	"context"
	"net"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"git-receipts/claims/extract"
	"git-receipts/claims/internal/session"
	"git-receipts/claims/internal/site"
	"git-receipts/internal/git"
	"git-receipts/internal/shell"
)

// world is what the verifiers of one message share. They use it concurrently.
type world struct {
	message string
	dir     string
	session *session.Session
	web     site.Client // lacks only the listed hosts

	// repos lists every repository that a claim may be about, likeliest first.
	repos func() []*repo

	mu     sync.Mutex
	byDir  map[string]*repo
	byRoot map[string]*repo
}

// newWorld returns a usable world even with an error, which is the transcript's.
func newWorld(ctx context.Context, req Request, sessionID string, found []extract.Claim) (*world, error) {
	dir, err := filepath.Abs(req.Dir)
	if err != nil {
		dir = req.Dir // this process's own directory is gone
	}
	from := session.Source{Transcript: req.Transcript, ID: sessionID, Dir: dir}
	for _, claim := range found[:min(len(found), maxClaims)] {
		if claim.Kind == extract.File {
			from.Paths = append(from.Paths, spellings(claim)...)
		}
	}
	w := &world{message: req.Message, dir: dir, byDir: map[string]*repo{}, byRoot: map[string]*repo{}}
	w.web = site.Client{Timeout: httpTimeout(), Lookup: net.DefaultResolver.LookupNetIP, Dial: new(net.Dialer).DialContext}
	w.repos = sync.OnceValue(w.findRepos)
	w.session, err = session.Load(ctx, from)
	return w, err
}

func (w *world) findRepos() []*repo {
	const maxPaths = 16
	mentioned := extract.Paths(w.message)
	dirs := slices.Concat(w.session.Dirs(), []string{w.dir})
	for _, path := range slices.Concat(mentioned[:min(len(mentioned), maxPaths)], filepath.SplitList(setting("REPOS"))) {
		dirs = append(dirs, folderOf(expandHome(path)))
	}
	return distinct(slices.Concat(w.ranIn(session.Push), w.ranIn(session.Commit), w.reposAt(dirs)))
}

// repoAt returns the repository that holds a directory, or nil. It takes none
// from inside its own git folder: that could be committed files posing as a
// repository, whose settings would name programs for git to run.
func (w *world) repoAt(dir string) *repo {
	w.mu.Lock()
	defer w.mu.Unlock()
	if r, seen := w.byDir[dir]; seen || !shell.Known(dir) {
		return r
	}
	w.byDir[dir] = nil
	opened, err := git.Open(dir)
	if err != nil || opened.Root == "" {
		return nil
	}
	if _, inside := below(opened.GitDir, dir); inside {
		return nil
	}
	if w.byRoot[opened.Root] == nil {
		w.byRoot[opened.Root] = newRepo(opened)
	}
	w.byDir[dir] = w.byRoot[opened.Root]
	return w.byDir[dir]
}

func (w *world) reposAt(dirs []string) []*repo {
	var repos []*repo
	for _, dir := range dirs {
		if r := w.repoAt(dir); r != nil {
			repos = append(repos, r)
		}
	}
	return distinct(repos)
}

// ranIn returns the repositories in which the session ran a verb, latest first.
func (w *world) ranIn(verb string) []*repo {
	var dirs []string
	for _, op := range slices.Backward(w.session.Ops(verb)) {
		dirs = append(dirs, op.Dir)
	}
	return w.reposAt(dirs)
}

// opsIn returns the session's uses of a verb in one repository, latest first.
func (w *world) opsIn(r *repo, verb string) []session.Op {
	var ops []session.Op
	for _, op := range slices.Backward(w.session.Ops(verb)) {
		if w.repoAt(op.Dir) == r {
			ops = append(ops, op)
		}
	}
	return ops
}

// likeliest returns the first repository that fits, trying first those in which
// the session ran a verb. If none fits it returns the first, and with none, nil.
func (w *world) likeliest(verb string, fits func(*repo) bool) *repo {
	repos := distinct(slices.Concat(w.ranIn(verb), w.repos()))
	if len(repos) == 0 {
		return nil
	}
	return repos[max(0, slices.IndexFunc(repos, fits))]
}

// unlessElsewhere withdraws an accusation if the session ran one of the verbs
// where we cannot look: the claim may be about that place.
func (w *world) unlessElsewhere(f finding, verbs ...string) finding {
	for _, verb := range verbs {
		if f.verdict == False && slices.ContainsFunc(w.opsIn(nil, verb), func(op session.Op) bool { return op.Status != session.Failed }) {
			return unverified("%s, but the session also ran a %s in a repository that cannot be found", f.evidence, verb)
		}
	}
	return f
}

// since returns the time before which nothing can be this session's work.
func (w *world) since() time.Time {
	if w.session.Start.IsZero() {
		return time.Now().Add(-3 * time.Hour)
	}
	return w.session.Start.Add(-time.Minute)
}

// judgeEach joins a finding on each repository, naming it.
func judgeEach(repos []*repo, judge func(*repo) finding) finding {
	findings := make([]finding, len(repos))
	var wg sync.WaitGroup
	for i, r := range repos {
		wg.Go(func() { findings[i] = r.named(judge(r)) })
	}
	wg.Wait()
	return worst(findings)
}

func noRepo() finding { return skip("there is no git repository to check this in") }

func distinct[T comparable](items []T) []T {
	var kept []T
	for _, item := range items {
		if !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}
