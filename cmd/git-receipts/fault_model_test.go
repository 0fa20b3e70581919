package main

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"git-receipts/internal/checks"
	"git-receipts/internal/gittest"
	"git-receipts/notes"
)

// modelRecord is all that the model knows of a record. It has no time.
type modelRecord struct {
	commit  string
	outcome notes.Outcome
	follows []string // the runs that stood when it started
	revokes string
}

// modelNotes is a set of records, by ID.
type modelNotes map[string]modelRecord

func (m modelNotes) any(test func(id string, r modelRecord) bool) bool {
	for id, r := range m {
		if test(id, r) {
			return true
		}
	}
	return false
}

func (m modelNotes) revoked(id string) bool {
	return m.any(func(_ string, r modelRecord) bool { return r.revokes == id })
}

func (m modelNotes) overruled(id string) bool {
	return m.any(func(later string, r modelRecord) bool {
		return slices.Contains(r.follows, id) && (!m.revoked(later) || m.overruled(later))
	})
}

func (m modelNotes) standing(commit string) (ids []string) {
	for id, r := range m {
		if r.commit == commit && r.outcome.Decisive() && !m.revoked(id) && !m.overruled(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (m modelNotes) verdict(commit string) checks.State {
	state := checks.Missing
	for _, id := range m.standing(commit) {
		if state = checks.Passed; m[id].outcome == notes.Failed {
			return checks.Failed
		}
	}
	return state
}

// member is one clone of a team, beside the model of it.
type member struct {
	*subject
	clock       time.Time
	local, seen modelNotes // seen is the remote as it was when last asked
}

// team is clones that share a remote.
type team struct {
	t       *testing.T
	random  *rand.Rand
	commits []string
	members []*member
	remote  modelNotes
	pushed  []string
}

func newTeam(t *testing.T, seed uint64) *team {
	first := newSubject(t)
	origin := first.Bare()
	m := &team{t: t, random: rand.New(rand.NewPCG(seed, 0)), remote: modelNotes{}}
	for i := range 2 {
		first.Git("checkout", "-qb", fmt.Sprint("work", i), "main")
		first.Write("file", fmt.Sprint(i))
		m.commits = append(m.commits, first.Commit("work"))
	}
	for _, skew := range []time.Duration{-1000 * 24 * time.Hour, 0, 400 * 24 * time.Hour} {
		s := &subject{Repo: first.Clone("--origin=first"), t: t}
		s.Git("remote", "add", "origin", origin.Dir)
		s.expect(exitYes, "install", "git")
		m.members = append(m.members, &member{s, time.Now().Add(skew), modelNotes{}, modelNotes{}})
	}
	return m
}

// onItsClock opens the member's project in a bubble whose time is the member's,
// which also jumps by up to an hour either way.
func (m *team) onItsClock(c *member, do func(*testing.T, *checks.Project)) {
	c.clock = c.clock.Add(time.Duration(m.random.IntN(7200)-3600) * time.Second)
	synctest.Test(m.t, func(t *testing.T) {
		time.Sleep(time.Until(c.clock))
		project, err := checks.Open(c.Dir)
		gittest.Must(t, err)
		defer project.Close()
		do(t, project)
	})
}

type unwatched struct{}

func (unwatched) Started(*checks.Run) io.Writer { return io.Discard }
func (unwatched) Finished(*checks.Run)          {}
func (unwatched) Warn(error)                    {}

func (m *team) run(c *member, commit string, outcome notes.Outcome) {
	c.Git("checkout", "-q", commit)
	if c.Write(".git/fail", ""); outcome == notes.Passed {
		gittest.Must(m.t, os.Remove(c.Path(".git/fail")))
	}
	m.onItsClock(c, func(t *testing.T, p *checks.Project) {
		runs, err := p.Run(t.Context(), checks.RunOptions{Force: true, Watcher: unwatched{}})
		gittest.Must(t, err)
		if r := runs[0].Receipt; r.Outcome != outcome || r.Time.Sub(c.clock).Abs() > time.Minute {
			t.Fatalf("at %s: %s", c.clock, r.Line())
		}
		c.local[runs[0].Receipt.ID] = modelRecord{commit, outcome, c.local.standing(commit), ""}
	})
}

func (m *team) revoke(c *member, made []string) {
	runs := slices.DeleteFunc(slices.Clone(made), func(id string) bool { return !c.local[id].outcome.Decisive() })
	if len(runs) == 0 {
		return
	}
	id := runs[len(runs)-1-m.random.IntN(min(3, len(runs)))]
	m.onItsClock(c, func(t *testing.T, p *checks.Project) {
		target, err := p.Find(id)
		gittest.Must(t, err)
		_, err = p.Revoke(t.Context(), target)
		gittest.Must(t, err)
	})
	c.local[fmt.Sprint("revocation ", m.random.Uint64())] = modelRecord{c.local[id].commit, notes.Revoked, nil, id}
}

func (m *team) clear(c *member) {
	c.expect(exitYes, "clear")
	before := maps.Clone(c.local)
	maps.DeleteFunc(c.local, func(id string, r modelRecord) bool {
		return r.outcome == notes.Passed || (r.outcome == notes.Failed && !slices.Contains(before.standing(r.commit), id))
	})
}

// publish models sending the records of some commits, and of those that the
// remote has records of.
func (m *team) publish(c *member, commits ...string) {
	parcel := maps.Clone(c.local)
	maps.DeleteFunc(parcel, func(id string, r modelRecord) bool {
		_, sent := c.seen[id]
		return sent || !slices.Contains(commits, r.commit) && !c.seen.any(func(_ string, other modelRecord) bool { return other.commit == r.commit })
	})
	if len(parcel) > 0 && len(c.seen) < len(m.remote) { // a lost race
		m.pull(c)
		m.publish(c, commits...)
	} else if len(parcel) > 0 {
		maps.Copy(m.remote, parcel)
		c.seen = maps.Clone(m.remote)
	}
}

func (m *team) pull(c *member) {
	maps.Copy(c.local, m.remote)
	c.seen = maps.Clone(m.remote)
}

func (m *team) sync(c *member) {
	c.expect(exitYes, "sync", "origin")
	m.pull(c)
	m.publish(c, m.pushed...)
}

func (m *team) push(c *member, commit string) {
	said, err := c.Try("push", "origin", fmt.Sprintf("%s:refs/heads/%d", commit, len(m.pushed)))
	if state := c.local.verdict(commit); (err == nil) != (state == checks.Passed) {
		m.t.Fatalf("the model says %s, and git push says:\n%s", state, said)
	} else if err == nil {
		m.pushed = append(m.pushed, commit)
		m.publish(c, commit)
	}
}

// agrees checks a member's verdicts against a model's.
func (m *team) agrees(c *member, model modelNotes) {
	m.t.Helper()
	project, err := checks.Open(c.Dir)
	gittest.Must(m.t, err)
	defer project.Close()
	for _, id := range m.commits {
		commit, err := project.Repo.Resolve(id)
		gittest.Must(m.t, err)
		verdict, err := project.Commit(commit)
		gittest.Must(m.t, err)
		if got := verdict.Results[0].State; got != model.verdict(id) {
			m.t.Fatalf("%s is %s, but %s in the model %v", id, got, model.verdict(id), model)
		}
	}
}

func (m *team) play(steps int) {
	var made []string // in order, which a map would not keep
	for range steps {
		c, commit := m.members[m.random.IntN(len(m.members))], m.commits[m.random.IntN(len(m.commits))]
		switch n := m.random.IntN(20); {
		case n < 8:
			m.run(c, commit, []notes.Outcome{notes.Failed, notes.Passed, notes.Passed}[n%3])
			made = append(made, c.local.standing(commit)...)
		case n < 11:
			m.revoke(c, made)
		case n < 12:
			m.clear(c)
		case n < 16:
			m.sync(c)
		default:
			m.push(c, commit)
		}
		m.agrees(c, c.local)
	}
}

func TestClonesWithSkewedClocksReachTheModelsVerdicts(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := newTeam(t, seed)
			m.play(50)
			m.members[0].Git("push", "--no-verify", "origin", "refs/remotes/first/work*:refs/heads/work*")
			m.pushed = m.commits
			for _, c := range slices.Concat(m.members, m.members[:2]) {
				m.sync(c)
			}
			for _, c := range m.members {
				m.agrees(c, m.remote)
			}
		})
	}
}
