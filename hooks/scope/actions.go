package scope

import (
	"cmp"
	"slices"
	"strings"

	"git-receipts/githooks/pushplan"
	"git-receipts/internal/git"
	"git-receipts/internal/shell"
)

// An action is something that needs a scope, with the repositories that it is known to reach.
type action struct {
	name, list string
	repos      []string
}

func merge() action         { return action{name: "pull request merge", list: "merge_repos"} }
func deleteRepo() action    { return action{name: "repository deletion", list: "repo_delete"} }
func deleteRelease() action { return action{name: "release deletion", list: "release_delete"} }
func forcePush() action     { return action{name: "force push", list: "force_push_repos"} }

// on returns a with the repositories that the given names or URLs stand for.
func (a action) on(places ...string) (action, bool) {
	for _, place := range places {
		if repo := ownerAndName(place); repo != "" {
			a.repos = append(a.repos, repo)
		}
	}
	return a, len(a.repos) > 0
}

// ownerAndName returns the last two parts of a URL or path, less ".git", or "".
func ownerAndName(place string) string {
	parts := strings.FieldsFunc(place, func(r rune) bool { return r == '/' || r == ':' })
	if len(parts) < 2 {
		return ""
	}
	repo := strings.TrimSuffix(strings.Join(parts[len(parts)-2:], "/"), ".git")
	if !shell.Known(repo) {
		return ""
	}
	return repo
}

func actionOf(c shell.Command, earlier []shell.Command) (action, bool) {
	if gh, ok := c.GH(); ok && !gh.Has("-h", "--help") {
		return ghAction(gh, c.Dir)
	}
	g, _ := c.Git()
	if g.Sub == "receipts" && len(g.Args) > 0 {
		g.Sub, g.Args = g.Args[0], g.Args[1:]
	}
	if g.Sub != "push" {
		return action{}, false
	}
	return pushAction(g, earlier)
}

func ghAction(gh shell.GH, dir string) (action, bool) {
	var a action
	named := gh.Repo
	switch gh.Sub {
	case "pr merge":
		if gh.Has("--disable-auto") {
			return a, false
		}
		a = merge()
		if repo, _, isURL := strings.Cut(gh.Operand(0), "/pull/"); isURL {
			named = repo
		}
	case "repo delete":
		a, named = deleteRepo(), cmp.Or(gh.Operand(0), named)
		if named != "" && !strings.Contains(named, "/") { // the user's own, whose name we lack
			owner, _, _ := strings.Cut(ownerAndName(origin(dir)), "/")
			named = cmp.Or(owner, "?") + "/" + named
		}
	case "release delete":
		a = deleteRelease()
	case "api":
		var repo string
		if a, repo = apiAction(gh.Method(), gh.Operand(0)); !strings.Contains(repo, "{") && !strings.Contains(repo, ":") {
			named = repo
		}
	}
	if a.list == "" {
		return a, false
	}
	if named == "" {
		named = origin(dir)
	}
	return a.on(named)
}

// apiAction recognises the same actions done through GitHub's REST API.
func apiAction(method, endpoint string) (a action, repo string) {
	_, endpoint, _ = strings.Cut(endpoint, "repos/")
	switch path := strings.Split(strings.TrimSuffix(endpoint, "/"), "/"); {
	case len(path) == 2 && method == "DELETE":
		return deleteRepo(), strings.Join(path, "/")
	case len(path) == 4 && method == "DELETE" && path[2] == "releases":
		return deleteRelease(), strings.Join(path[:2], "/")
	case len(path) == 5 && method == "PUT" && path[2] == "pulls" && path[4] == "merge":
		return merge(), strings.Join(path[:2], "/")
	}
	return action{}, ""
}

// origin returns the URL of origin in the repository that holds dir, or "".
func origin(dir string) string {
	repo, err := git.Open(dir)
	if err != nil {
		return ""
	}
	defer repo.Close()
	url, _ := repo.Run("remote", "get-url", "origin")
	return url
}

// pushAction recognises a push that forces, by flag, by "+" or by config.
func pushAction(g shell.Git, earlier []shell.Command) (action, bool) {
	push, _ := shell.ParsePush(g.Args)
	if push.DryRun || push.Help {
		return action{}, false
	}
	repo, err := git.Open(cmp.Or(strings.TrimSuffix(g.GitDir, "/.git"), g.Dir))
	if err != nil {
		return action{}, false
	}
	defer repo.Close()
	local, err := pushplan.Read(repo)
	if err != nil {
		return action{}, false
	}
	for _, setting := range slices.Concat(newURLs(earlier, g.Dir), g.Config) {
		local.Set(setting)
	}
	if !forces(local, push) {
		return action{}, false
	}
	remote := local.Remote(push.Remote)
	if urls := local.All("remote." + remote + ".pushurl"); len(urls) > 0 {
		return forcePush().on(urls...)
	}
	if urls := local.All("remote." + remote + ".url"); len(urls) > 0 {
		return forcePush().on(urls...)
	}
	return forcePush().on(remote)
}

func forces(local *pushplan.Local, push shell.Push) bool {
	byFlag := func(flag string) bool { return strings.HasPrefix(flag, "--force") }
	byPlus := func(spec string) bool { return strings.HasPrefix(spec, "+") }
	if push.Force || push.Mirror || slices.ContainsFunc(push.Flags, byFlag) || slices.ContainsFunc(push.Refspecs, byPlus) {
		return true
	}
	plan, err := local.Plan(push)
	return err == nil && slices.ContainsFunc(plan.Updates, func(u pushplan.Update) bool { return u.Force })
}

// newURLs returns the remotes that earlier commands in dir add or repoint.
func newURLs(earlier []shell.Command, dir string) (settings []shell.Setting) {
	for _, c := range earlier {
		if g, _ := c.Git(); g.Sub == "remote" && g.Dir == dir {
			if opts := shell.ParseOptions(g.Args, "-t -m"); shell.Listed("add set-url", opts.Operand(0)) {
				settings = append(settings, shell.Setting{Key: "remote." + opts.Operand(1) + ".url", Value: opts.Operand(2)})
			}
		}
	}
	return settings
}
