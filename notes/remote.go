package notes

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

// Remote is one address of another repository.
type Remote struct {
	Name string // "" for a bare URL, whose receipts are never merged
	URL  string
}

// String is safe to print: it has no password.
func (r Remote) String() string { return text.Line(text.WithoutPassword(cmp.Or(r.Name, r.URL))) }

// tracking names the ref that holds what the address had when last asked.
func (r Remote) tracking() string {
	return fmt.Sprintf("refs/receipts/remotes/%.8x", sha256.Sum256([]byte(r.URL)))
}

// Remotes returns where git would push to, or fetch from, for a remote's name
// or a URL.
func (s *Store) Remotes(name string, push bool) ([]Remote, error) {
	args := []string{"remote", "get-url", "--", name}
	if push {
		args = slices.Insert(args, 2, "--push", "--all")
	}
	s.repo.ExpectConfig() // connecting will need it
	urls, err := s.repo.Run(args...)
	if git.ExitCode(err) != 0 {
		return []Remote{{URL: name}}, nil
	}
	var remotes []Remote
	for address := range strings.SplitSeq(urls, "\n") {
		remotes = append(remotes, Remote{name, address})
	}
	return remotes, err
}

// connect prepares a git fetch, push or ls-remote of one refspec. It names the address
// rather than the remote, whose refspecs, filter and mirror mode must not apply.
func (s *Store) connect(ctx context.Context, remote Remote, refspec string, args ...string) *git.Cmd {
	var env []string
	if config, err := s.repo.Config(); err == nil && remote.Name != "" {
		setting := func(key string) string { return config.Get("remote." + remote.Name + "." + key) }
		service := "upload"
		if slices.Contains(args, "push") {
			service = "receive"
		}
		if program := setting(service + "pack"); program != "" {
			args = append(args, "--"+service+"-pack="+program)
		}
		if proxy := setting("proxy"); proxy != "" {
			args = append([]string{"-c", "http.proxy=" + proxy}, args...)
		}
		// Git has rewritten the address already. The longest rule wins, so these keep it from doing so again.
		for _, rule := range []string{"insteadOf", "pushInsteadOf"} {
			args = slices.Insert(args, 0, "--config-env=url."+remote.URL+"."+rule+"=RECEIPTS_URL")
		}
		env = []string{"RECEIPTS_URL=" + remote.URL}
	}
	return s.repo.Command(ctx, append(args, "--", remote.URL, refspec)...).With(env...)
}

// Fetch returns a remote's receipts, without merging them.
func (s *Store) Fetch(ctx context.Context, remote Remote) (*View, error) {
	var err error
	for range 3 {
		if err = s.fetch(ctx, remote); !mentions(err, "cannot lock ref", "unable to update local ref", "failed to write object") { // another fetch, or git gc
			break
		}
	}
	if mentions(err, "couldn't find remote ref") {
		err = s.track(remote, "")
	}
	if err != nil {
		return nil, hint.With(fmt.Errorf("fetch receipts from %s: %w", remote, err), "check the remote's name or address, and your access to it")
	}
	return s.tracked(remote)
}

func (s *Store) fetch(ctx context.Context, remote Remote) error {
	s.outwaitLock(remote.tracking())
	known, err := s.objects().Ref(remote.tracking())
	if err != nil {
		return err
	}
	if _, unreadable := s.trackedAt(known); unreadable != nil { // it is only a copy, so start it afresh
		if err := s.track(remote, ""); err != nil {
			return err
		}
		known = ""
	}
	// The branches share no history with the notes, so offering them only costs round trips.
	args := []string{"fetch", "--negotiation-tip=" + known}
	if known == "" || known == s.noNotes() {
		args = []string{"-c", "fetch.negotiationAlgorithm=noop", "fetch"}
	}
	args = append(args, "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--refmap=")
	_, err = s.connect(ctx, remote, "+"+Ref+":"+remote.tracking(), git.Quietly(args...)...).Output()
	return err
}

func mentions(err error, phrases ...string) bool {
	failed, ok := errors.AsType[*git.Error](err)
	return ok && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(failed.Stderr, phrase) })
}

// noNotes, the empty tree, is what a tracking ref holds once the remote has lost
// its notes. To delete the ref instead would take the lock on all packed refs.
func (s *Store) noNotes() string { return s.repo.Format.Hash(git.EncodeTree(nil)) }

// tracked returns what a remote had when last asked.
func (s *Store) tracked(remote Remote) (*View, error) {
	commit, err := s.objects().Ref(remote.tracking())
	if err != nil {
		return nil, err
	}
	return s.trackedAt(commit)
}

func (s *Store) trackedAt(commit string) (*View, error) {
	if commit == s.noNotes() {
		commit = ""
	}
	return s.ViewAt(commit)
}

// track records what the remote's notes ref holds.
func (s *Store) track(remote Remote, commit string) error {
	known, err := s.objects().Ref(remote.tracking())
	if err == nil && known != "" && commit == "" {
		commit, err = s.noNotes(), s.objects().Write([]git.Object{git.EncodeTree(nil)})
	}
	if err == nil && known != commit {
		err = s.swap(remote.tracking(), known, commit)
	}
	if errors.Is(err, git.ErrRefMoved) { // another process has asked more recently
		return nil
	}
	return err
}

// Pull fetches and merges a remote's receipts, and returns how many notes were
// new or had new lines.
func (s *Store) Pull(ctx context.Context, remote Remote) (int, error) {
	theirs, err := s.Fetch(ctx, remote)
	if err != nil {
		return 0, err
	}
	before, err := s.View()
	if err == nil {
		err = s.Merge(theirs)
	}
	if err != nil {
		return 0, err
	}
	grown, err := before.layout.dropped(theirs.root, before.root)
	return len(grown), err
}

// MergeTracked merges what a remote had when last asked.
func (s *Store) MergeTracked(remote Remote) error {
	theirs, err := s.tracked(remote)
	if err != nil {
		return err
	}
	return s.Merge(theirs)
}

// Advertised returns the IDs that a remote's refs hold, other than its notes.
func (s *Store) Advertised(ctx context.Context, remote Remote) ([]string, error) {
	out, err := s.connect(ctx, remote, "refs/*", "ls-remote").Text()
	var ids []string
	for line := range strings.Lines(out) {
		if id, ref, _ := strings.Cut(line, "\t"); !strings.HasPrefix(ref, "refs/notes/") {
			ids = append(ids, id)
		}
	}
	return ids, err
}
