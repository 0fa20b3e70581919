package pushplan

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"git-receipts/internal/git"
	"git-receipts/internal/gittest"
	"git-receipts/internal/shell"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// fixture is on topic, which is ahead of its upstream, origin's main.
func fixture(t *testing.T) *gittest.Repo {
	t.Helper()
	r := gittest.New(t)
	r.Write("f", "1")
	r.Commit("one")
	r.Bare()
	r.Git("push", "-qu", "origin", "main", "main:gone", "main:shared")
	r.Git("remote", "add", "fork", gittest.New(t, "--bare").Dir)
	r.Git("checkout", "-qb", "topic", "--track", "origin/main")
	r.Write("f", "2")
	r.Commit("two")
	r.Git("branch", "shared")
	r.Git("branch", "fix/a")
	r.Git("tag", "light")
	r.Git("tag", "-am", "release", "v1")
	return r
}

func plan(t *testing.T, r *gittest.Repo, line string) (*Plan, error) {
	t.Helper()
	g, _ := shell.Command{Args: strings.Fields("git " + line)}.Git()
	repo, err := git.Open(r.Dir)
	gittest.Must(t, err)
	local, err := Read(repo)
	gittest.Must(t, err)
	for _, s := range g.Config {
		local.Set(s)
	}
	push, err := shell.ParsePush(g.Args)
	gittest.Must(t, err)
	return local.Plan(push)
}

// TestPlanAgreesWithGit compares each plan with what git reports on a dry run.
func TestPlanAgreesWithGit(t *testing.T) {
	t.Parallel()
	r := fixture(t)
	for _, line := range []string{
		"push", "push fork", "push origin", "push --repo fork",
		"push origin HEAD", "push origin @", "push origin topic:other +fix/a", "push origin HEAD~:refs/heads/x",
		"push origin v1 light", "push origin tag v1", "push origin v1:v2", "push origin heads/topic:heads/x",
		"push origin v1^{}:shared", "push origin origin/main:refs/heads/x", "push origin HEAD:refs/for/main",
		"push --all", "push --al fork", "push --tags", "push --tags origin topic", "push --mirror",
		"push origin :", "push origin :gone topic", "push -d origin gone shared", "push --prune --all",
		"push origin refs/heads/fix/*:refs/heads/x/*", "push origin refs/heads/* ^refs/heads/fix/*",
		"push --follow-tags origin topic", "push --follow-tags origin main", "push --follow-tags origin topic v1",
		"-c push.followTags push origin topic", "-c push.followTags push --no-follow origin topic",
		"-c push.default=current push", "-c push.default=upstream push", "-c push.default=upstream push origin topic",
		"-c push.default=upstream push fork", "-c push.default=matching push", "-c push.default=nothing push",
		"-c remote.pushDefault=fork push", "-c remote.pushDefault=origin -c branch.topic.pushRemote=fork push",
		"-c remote.origin.push=HEAD push", "-c remote.origin.push=refs/heads/*:refs/heads/me/* push",
		"-c remote.origin.push=refs/heads/*:refs/heads/me/* push origin topic", "-c remote.fork.mirror push fork",
	} {
		out, gitErr := r.Try(append(strings.Fields(line), "--dry-run", "--porcelain")...)
		var want, got []string
		for row := range strings.Lines(out) {
			if cells := strings.Split(row, "\t"); len(cells) == 3 {
				source, ref, _ := strings.Cut(cells[1], ":")
				if source != "" {
					source = r.Git("rev-parse", source)
				}
				want = append(want, ref+" "+source)
			}
		}
		p, err := plan(t, r, line)
		gittest.Must(t, err)
		if (p.Refused != "") != (gitErr != nil) {
			t.Errorf("%s: refused %q, but git says %s", line, p.Refused, out)
		}
		for _, u := range p.Updates {
			got = append(got, u.Ref+" "+u.Object)
		}
		slices.Sort(want)
		if slices.Sort(got); gitErr == nil && !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", line, got, want)
		}
	}
}

func TestPlanMarksForcedAndUnchangedRefs(t *testing.T) {
	t.Parallel()
	r := fixture(t)
	for line, want := range map[string]string{
		"push origin main +topic":                         "main +topic",
		"push -f origin main :gone":                       "+main gone",
		"push --force-with-lease=topic origin main topic": "main +topic",
		"push --all": "fix/a =main shared topic",
	} {
		p, err := plan(t, r, line)
		gittest.Must(t, err)
		var got []string
		for _, u := range p.Updates {
			got = append(got, map[bool]string{true: "+"}[u.Force]+map[bool]string{true: "="}[u.Unchanged]+strings.TrimPrefix(u.Ref, heads))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func TestPlanWithoutABranch(t *testing.T) {
	t.Parallel()
	r := fixture(t)
	if _, err := plan(t, r, "push origin absent"); !errors.Is(err, git.ErrUnknownRevision) {
		t.Errorf("absent branch: %v", err)
	}
	r.Git("checkout", "-q", "--detach", "main")
	if p, err := plan(t, r, "push"); err != nil || p.Refused == "" || p.Updates[0].Object != r.Git("rev-parse", "main") {
		t.Errorf("detached: %+v, %v", p, err)
	}
	if _, err := plan(t, gittest.New(t), "push"); !errors.Is(err, git.ErrUnknownRevision) {
		t.Errorf("unborn branch: %v", err)
	}
}
