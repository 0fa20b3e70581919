package claims

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"git-receipts/internal/git"
	"git-receipts/internal/text"
)

// remote is a place that a repository pushes to. A hook runs outside the
// agent's sandbox, so it is only ever a configured remote or a local path,
// never an address taken from a message or a command.
type remote struct {
	repo    *repo
	name    string
	address string // what git is told to connect to
}

var errNoRemote = errors.New("the repository has no remote")

// remotes returns the names of the configured remotes, sorted.
func (r *repo) remotes() []string {
	var names []string
	for key := range r.settings() {
		if rest, ok := strings.CutPrefix(key, "remote."); ok && strings.HasSuffix(rest, ".url") {
			names = append(names, strings.TrimSuffix(rest, ".url"))
		}
	}
	slices.Sort(names)
	return names
}

// settings is empty when git's config cannot be read, which leaves no remote.
func (r *repo) settings() git.Config {
	settings, _ := r.Config()
	return settings
}

// remoteFor returns the remote that a command named, or with "" the one that a
// plain push of the branch goes to.
func (r *repo) remoteFor(ctx context.Context, named, branch string) (remote, error) {
	settings, names := r.settings(), r.remotes()
	wanted := []string{named}
	if named == "" {
		wanted = slices.Concat([]string{
			settings.Get("branch." + branch + ".pushremote"), settings.Get("remote.pushdefault"),
			settings.Get("branch." + branch + ".remote"), "origin",
		}, names)
	}
	for _, want := range wanted {
		for _, name := range names {
			if want == name || want == settings.Get("remote."+name+".url") {
				return remote{r, name, r.pushAddress(ctx, name)}, nil
			}
		}
	}
	switch {
	case named == "":
		return remote{}, errNoRemote
	case filepath.IsAbs(named) || strings.HasPrefix(named, "."):
		return remote{r, named, named}, nil
	}
	return remote{}, fmt.Errorf("%s is not a configured remote, so it was not asked", named)
}

// pushAddress keeps a remote's name, and so its settings, unless pushes go to
// another place than fetches come from.
func (r *repo) pushAddress(ctx context.Context, name string) string {
	if r.settings().Get("remote."+name+".pushurl") != "" {
		if url, err := r.git(ctx, "remote", "get-url", "--push", "--", name); err == nil {
			return url
		}
	}
	return name
}

// known returns name if a remote has it, else "": "pushed to GitHub" names none.
func (r *repo) known(name string) string {
	if slices.Contains(r.remotes(), name) {
		return name
	}
	return ""
}

// hosting returns the remote whose URL ends in a name such as acme/app, or "".
func (r *repo) hosting(name string) string {
	for _, candidate := range r.remotes() {
		url := strings.TrimSuffix(r.settings().Get("remote."+candidate+".url"), ".git")
		if strings.HasSuffix(strings.ReplaceAll(url, ":", "/"), "/"+name) {
			return candidate
		}
	}
	return ""
}

// label spells a ref on the remote as people do.
func (m remote) label(ref string) string {
	if tag, ok := strings.CutPrefix(ref, tags); ok {
		return "tag " + tag + " on " + m.name
	}
	return m.name + "/" + shortRef(ref)
}

func (m remote) ask(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, remoteTimeout())
	defer cancel()
	out, err := m.repo.git(ctx, args...)
	if failed, ok := errors.AsType[*git.Error](err); ok {
		return "", fmt.Errorf("%s could not be asked: %s", m.name, cause(failed.Stderr))
	}
	if err != nil {
		return "", fmt.Errorf("%s did not answer in time", m.name)
	}
	return out, nil
}

// cause picks git's own explanation of a failure, leaving out the server's words.
func cause(stderr string) string {
	for _, line := range lines(stderr) {
		if message, ok := strings.CutPrefix(line, "fatal: "); ok && !strings.HasPrefix(message, "remote error") {
			return text.Clip(message, 200)
		}
	}
	return "the connection failed"
}

// tips returns the commit at each of the refs that the remote has.
func (m remote) tips(ctx context.Context, refs ...string) (map[string]string, error) {
	args := []string{"ls-remote", "--", m.address}
	for _, ref := range refs {
		args = append(args, ref, ref+"^{}")
	}
	out, err := m.ask(ctx, args...)
	tips := map[string]string{}
	for _, line := range lines(out) { // a tag's commit follows the tag itself
		id, ref, _ := strings.Cut(line, "\t")
		tips[strings.TrimSuffix(ref, "^{}")] = id
	}
	return tips, err
}

// obtain makes sure that a ref's tip on the remote is here, moving no ref.
func (m remote) obtain(ctx context.Context, ref, tip string) error {
	if m.repo.commit(ctx, tip) != "" {
		return nil
	}
	if setting("NO_FETCH") != "" {
		return fmt.Errorf("%s is at %s, which is not here, and fetching is off", m.label(ref), short(tip))
	}
	_, err := m.ask(ctx, "fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--refmap=",
		"--no-recurse-submodules", "--no-auto-maintenance", "--", m.address, ref)
	if err == nil && m.repo.commit(ctx, tip) == "" {
		return fmt.Errorf("%s moved while it was being read", m.label(ref))
	}
	return err
}

// mergedAndDeleted says whether a branch is gone from the remote, whose default
// branch has its commit.
func (m remote) mergedAndDeleted(ctx context.Context, ref, id string) bool {
	tips, err := m.tips(ctx, ref, "HEAD")
	return err == nil && id != "" && strings.HasPrefix(ref, heads) && tips[ref] == "" && tips["HEAD"] != "" &&
		m.holds(ctx, "HEAD", tips["HEAD"], id).verdict == Verified
}

// holds judges whether a ref, which the remote has at tip, holds a commit.
func (m remote) holds(ctx context.Context, ref, tip, id string) finding {
	r := m.repo
	if tip == id {
		return verified("%s is at %s", m.label(ref), short(id))
	}
	if err := m.obtain(ctx, ref, tip); err != nil {
		return unverified("%v", err)
	}
	if r.contains(ctx, tip, id) {
		return verified("%s (at %s) contains %s", m.label(ref), short(tip), short(id))
	}
	ahead, err := r.log(ctx, tip+".."+id, "--")
	if err != nil || len(ahead) == 0 || r.shallow(ctx) && !r.contains(ctx, id, tip) {
		return unverified("%s is at %s, and too little history is here to find %s in it", m.label(ref), short(tip), short(id))
	}
	return contradicted("%s is at %s and lacks %s, which is %s ahead", m.label(ref), short(tip), short(id), text.Count(len(ahead), "commit"))
}
