package claims

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"git-receipts/claims/extract"
	"git-receipts/internal/files"
	"git-receipts/internal/shell"
	"git-receipts/internal/text"
)

// verifyFile accepts a file under any spelling of its path. Failing that, the
// first spelling that can be checked decides.
func (w *world) verifyFile(ctx context.Context, claim extract.Claim) finding {
	var findings []finding
	for _, path := range spellings(claim) {
		f := w.findFile(ctx, path, claim)
		if f.verdict == Verified {
			return f
		}
		findings = append(findings, f)
	}
	return findings[max(0, slices.IndexFunc(findings, func(f finding) bool { return !f.skipped }))]
}

// spellings returns a claim's path under the folder of its lead-in line, if it
// has one, and as it is written.
func spellings(claim extract.Claim) []string {
	path := expandHome(claim.Target)
	if claim.Folder == "" || filepath.IsAbs(path) {
		return []string{path}
	}
	return []string{filepath.Join(expandHome(claim.Folder), path), path}
}

// findFile looks where the session wrote a file of that name, then in the
// agent's directory, then in the other places that it worked in.
func (w *world) findFile(ctx context.Context, path string, claim extract.Claim) finding {
	if strings.ContainsAny(path, "*<>$") || strings.Contains(path, "{") && strings.Contains(path, ",") || strings.Contains(path, ".../") {
		return skip("the path is a pattern")
	}
	mention := w.session.Mention(path)
	for _, place := range slices.Concat(mention.Written, []string{shell.Join(w.dir, path)}) {
		if f, found := inspect(place, claim); found {
			return f
		}
	}
	places := w.places(path)
	for _, place := range places {
		if f, found := inspect(place, claim); found {
			return f
		}
	}
	f := w.missing(path, places)
	if f.verdict == False {
		return w.unlessMoved(ctx, f, path)
	}
	return f
}

// places returns where a path may be meant to be.
func (w *world) places(path string) []string {
	if filepath.IsAbs(path) {
		return []string{path}
	}
	dirs := []string{w.dir}
	for _, r := range w.repos() {
		dirs = append(dirs, r.Root)
	}
	places := slices.Concat(dirs, w.session.Dirs())
	for i, dir := range places {
		places[i] = filepath.Join(dir, path)
	}
	return distinct(places)
}

// inspect judges a place, unless there is surely nothing there.
func inspect(place string, claim extract.Claim) (f finding, found bool) {
	info, err := os.Lstat(place)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return finding{}, false
	case err != nil:
		return unverified("%v", err), true
	case !info.Mode().IsRegular():
		return verified("%s exists", place), true
	case info.Size() == 0 && !meantEmpty(place, claim.Sentence):
		return contradicted("%s is empty", place), true
	}
	return verified("%s exists (%s)", place, text.Count(int(info.Size()), "byte")), true
}

// meantEmpty says whether a file's presence is all that matters, by its name or
// by the agent's own account.
func meantEmpty(path, sentence string) bool {
	name := filepath.Base(path)
	said := func(word string) bool { return strings.Contains(strings.ToLower(sentence), word) }
	return shell.Listed("__init__.py __init__.pyi py.typed conftest.py .gitkeep .keep .nojekyll .hushlogin", name) ||
		slices.ContainsFunc([]string{"empty", "blank", "placeholder", "marker", "bo'sh", "boʻsh", "bo‘sh", "bo’sh"}, said)
}

// missing judges a file that is in none of its places.
func (w *world) missing(path string, places []string) finding {
	mention := w.session.Mention(path)
	folder := slices.IndexFunc(places, func(place string) bool { return files.IsDir(filepath.Dir(place)) })
	top, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	switch {
	case len(mention.Written) > 0:
		return contradicted("%s was written, but is gone now", mention.Written[0])
	case filepath.IsAbs(path) && !files.IsDir("/"+top):
		return skip("this machine has no /%s, so the path may be a route or on another machine", top)
	case mention.Named:
		return unverified("%s is not here, but a command names it, so it may be elsewhere", path)
	case filepath.IsAbs(path):
		return contradicted("%s does not exist", path)
	case filepath.Dir(path) == ".":
		return skip("%s was not found, and the message does not say which folder it is in", path)
	case folder < 0:
		return skip("no folder %s was found", filepath.Dir(path))
	case !w.session.Recorded || w.session.Gaps:
		return unverified("%s does not exist, but there is no full record of where the session wrote", places[folder])
	}
	return contradicted("%s does not exist, and nothing in the session wrote it", places[folder])
}

// unlessMoved withdraws an accusation if the path may be meant from a
// subfolder, or the file is in a recent commit on another branch.
func (w *world) unlessMoved(ctx context.Context, f finding, path string) finding {
	if filepath.IsAbs(path) || !filepath.IsLocal(path) {
		return f
	}
	// Only * is special after this: brackets, as in app/[id]/page.tsx, are text.
	spec := ":(glob)**/" + strings.NewReplacer(`\`, `\\`, "[", `\[`, "?", `\?`).Replace(filepath.Clean(path))
	written := len(w.session.Mention(path).Written) > 0
	for _, r := range w.repos() {
		out, _ := r.git(ctx, "ls-files", "--cached", "--others", "--exclude-standard", "--", spec)
		for _, other := range lines(out) {
			if _, err := os.Lstat(filepath.Join(r.Root, other)); err == nil && !written {
				return r.named(unverified("%s is not there, but %s exists", path, other))
			}
		}
		added, _ := r.log(ctx, "--diff-filter=A", fmt.Sprint("--max-age=", w.since().Unix()), "--branches", "--not", "HEAD", "--", spec)
		if len(added) > 0 {
			return r.named(verified("%s is in commit %s, on another branch", path, short(added[0].id)))
		}
	}
	return f
}
