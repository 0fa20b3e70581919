package claims

import (
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"git-receipts/claims/extract"
	"git-receipts/claims/internal/session"
	"git-receipts/claims/internal/site"
	"git-receipts/internal/config"
)

// verifyDeploy fetches the page, then asks the site which build it runs. Of what
// the site says, only a status code and a commit hash enter the evidence.
func (w *world) verifyDeploy(ctx context.Context, claim extract.Claim) finding {
	if claim.Target == "" {
		return skip("no URL is given to look at")
	}
	client := w.web
	client.Hosts = w.deployHosts()
	page, err := client.Get(ctx, claim.Target)
	if unlisted, ok := errors.AsType[*site.UnlistedError](err); ok {
		return unverified("not fetched; to allow it, add to %s: [deploy] hosts = [%q]", config.FileName, unlisted.Host)
	}
	switch {
	case err != nil:
		return unverified("the page was not fetched: %v", err)
	case refusesToSay(page.Status):
		return unverified("the page answers %d, which shows nothing either way", page.Status)
	case page.Status >= http.StatusBadRequest:
		return contradicted("the page answers %d", page.Status)
	case claim.StatusOnly:
		return verified("the page answers %d", page.Status)
	}
	d := deployment{page: page, absent: slices.DeleteFunc(slices.Clone(claim.Texts), page.Shows)}
	d.want = w.expectedBuild(ctx, claim)
	d.survey(ctx, &client)
	return worst(slices.Concat(d.judgeTexts(claim.Texts), []finding{d.judgeCommit(ctx)}))
}

// refusesToSay holds for a login wall, a bot filter, or an endpoint that is
// there but does not take a plain GET.
func refusesToSay(status int) bool {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusMethodNotAllowed, http.StatusProxyAuthRequired,
		http.StatusRequestTimeout, http.StatusUpgradeRequired, http.StatusTooManyRequests:
		return true
	}
	return false
}

// deployHosts reads only the agent's own repository: any other that the session
// visited is one that it could have written itself.
func (w *world) deployHosts() []string {
	r := w.repoAt(w.dir)
	if r == nil {
		return nil
	}
	file, err := config.Read(filepath.Join(r.Root, config.FileName), config.FileName)
	if err != nil || file == nil {
		return nil
	}
	return file.DeployHosts
}

// expected is the commits of which a site should be serving one.
type expected struct {
	repo    *repo // nil if the commit is not here
	commits []string
	// guessed is set when HEAD stands in for the deployed commit but has moved since.
	guessed bool
}

// expectedBuild takes the sentence's hash, else the real commits in the message,
// else HEAD where the session last deployed.
func (w *world) expectedBuild(ctx context.Context, claim extract.Claim) expected {
	const mostHashes = 8
	hashes := extract.Hashes(w.message)
	if claim.Hash != "" {
		hashes = []string{claim.Hash}
	}
	var want expected
	for _, hash := range hashes[:min(len(hashes), mostHashes)] {
		if r, id := w.findCommit(ctx, hash); r != nil {
			want.repo, want.commits = r, append(want.commits, id)
		}
	}
	deploys := w.session.Ops(session.Deploy)
	switch {
	case want.repo != nil:
		return want
	case claim.Hash != "":
		return expected{commits: hashes}
	case len(deploys) == 0:
		return want
	}
	last := deploys[len(deploys)-1]
	r := w.repoAt(last.Dir)
	if r == nil || r.Head().ID == "" {
		return want
	}
	commits := w.opsIn(r, session.Commit)
	return expected{repo: r, commits: []string{r.Head().ID}, guessed: len(commits) > 0 && commits[0].After(last.Moment)}
}

// deployment gathers what a site shows.
type deployment struct {
	page   *site.Page
	want   expected
	absent []string    // the claimed texts not seen so far
	shown  string      // the expected commit, if the page itself shows it
	build  *site.Build // the first endpoint to name a commit
}

// survey asks the version endpoints for as long as something is still unknown.
func (d *deployment) survey(ctx context.Context, client *site.Client) {
	if i := slices.IndexFunc(d.want.commits, d.page.ShowsCommit); i >= 0 {
		d.shown = d.want.commits[i]
	}
	settled := func() bool {
		return len(d.absent) == 0 && (len(d.want.commits) == 0 || d.shown != "" || d.build != nil)
	}
	if settled() {
		return
	}
	for build := range client.Builds(ctx, d.page) {
		d.absent = slices.DeleteFunc(d.absent, build.HasVersion)
		if d.build == nil && len(build.Commits) > 0 {
			d.build = &build
		}
		if settled() {
			return
		}
	}
}

func (d *deployment) judgeTexts(texts []string) []finding {
	quoted := func(texts []string) string { return `"` + strings.Join(texts, `", "`) + `"` }
	switch {
	case len(texts) == 0:
		return nil
	case len(d.absent) == 0:
		return []finding{verified("the site shows %s", quoted(texts))}
	case !d.page.Whole():
		return []finding{unverified("%s was not seen, but the page is cut short or filled in by scripts", quoted(d.absent))}
	}
	return []finding{contradicted("the page does not show %s", quoted(d.absent))}
}

func (d *deployment) judgeCommit(ctx context.Context) finding {
	switch {
	case len(d.want.commits) == 0:
		return verified("the page answers %d", d.page.Status)
	case d.shown != "":
		return verified("the page shows commit %s", short(d.shown))
	}
	want := d.want.commits[len(d.want.commits)-1]
	if d.build == nil {
		return unverified("the page answers %d, but nothing on the site says whether it runs %s", d.page.Status, short(want))
	}
	for _, served := range d.build.Commits {
		if slices.ContainsFunc(d.want.commits, func(id string) bool { return site.Abbreviates(served, id) || site.Abbreviates(id, served) }) {
			return verified("%s shows commit %s", d.build.Path, short(served))
		}
	}
	served := d.build.Commits[0]
	if d.want.guessed {
		return unverified("%s shows commit %s, and the session committed again after it deployed", d.build.Path, short(served))
	}
	if r := d.want.repo; r != nil {
		if id := r.commit(ctx, served); id != "" && r.contains(ctx, id, want) {
			return unverified("%s shows commit %s, which came after %s", d.build.Path, short(served), short(want))
		}
	}
	return contradicted("%s shows commit %s, not %s: the site still runs another build", d.build.Path, short(served), short(want))
}
