package checks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"git-receipts/internal/config"
	"git-receipts/internal/git"
	"git-receipts/notes"
)

// ErrInterrupted reports a run that was stopped. It leaves no record.
var ErrInterrupted = errors.New("interrupted; nothing was recorded for the running check")

// RunOptions says what to run, and for whom.
type RunOptions struct {
	Names   []string // none is all
	Force   bool     // run even what is proven
	Jobs    int
	Actor   string
	Watcher Watcher
}

// Watcher shows runs as they happen. Calls to it never overlap, but with more
// than one job, writes to the outputs that it returns do.
type Watcher interface {
	// Started returns where the check's output should be shown.
	Started(run *Run) io.Writer
	// Finished is called for reused passes too.
	Finished(run *Run)
	Warn(problem error)
}

// Run is one check on one content.
type Run struct {
	Check   config.Check
	Commit  string        // "" for the working content
	Why     string        // why no pass was reused
	Last    time.Duration // how long it took last time, if known
	Ended   atomic.Bool   // the command has ended; only this may be read before Finished
	Reused  bool
	Receipt *notes.Receipt
	Detail  string // more about an outcome that is not a pass
	Spooled bool   // the receipt waits for a hook to file it
}

// Passed reports whether the run proved the check, or found it proven.
func (r *Run) Passed() bool { return r.Receipt != nil && r.Receipt.Outcome == notes.Passed }

// Run runs the checks that are not yet proven on the working content.
func (p *Project) Run(ctx context.Context, options RunOptions) ([]*Run, error) {
	r, err := p.workingRules()
	if err != nil {
		return nil, err
	}
	return (&runner{project: p, options: options, rules: r}).all(ctx)
}

// RunCommit runs the checks that are not yet proven on a commit: in place if the
// working content is the commit's, and otherwise in a scratch checkout.
func (p *Project) RunCommit(ctx context.Context, commit git.Commit, options RunOptions) ([]*Run, error) {
	r, err := p.commitRules(commit)
	if err != nil {
		return nil, err
	}
	return (&runner{project: p, options: options, rules: r, commit: commit}).all(ctx)
}

type runner struct {
	project *Project
	options RunOptions
	rules   *rules
	commit  git.Commit // zero for the working content

	mu sync.Mutex // guards the watcher
}

func (r *runner) all(ctx context.Context) ([]*Run, error) {
	picked, err := r.rules.pick(r.options.Names)
	if err != nil {
		return nil, err
	}
	runs := make([]*Run, len(picked))
	jobs, ctx := errgroup.WithContext(ctx)
	jobs.SetLimit(max(1, r.options.Jobs))
	for i, c := range picked {
		runs[i] = &Run{Check: c.Check, Commit: r.commit.ID}
		jobs.Go(func() error {
			if ctx.Err() != nil {
				return ErrInterrupted
			}
			return r.one(ctx, c, runs[i])
		})
	}
	return runs, jobs.Wait()
}

func (r *runner) tell(event func(Watcher)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	event(r.options.Watcher)
}

func (r *runner) one(ctx context.Context, c *rule, run *Run) error {
	p, root := r.project, r.commit.Tree
	if root == "" {
		snapshot, err := p.Snapshot()
		if err != nil {
			return err
		} else if doubts := snapshot.Unseen(c.paths); len(doubts) > 0 {
			return doubtError(c, doubts, p.Repo)
		}
		root = snapshot.ID
	}
	result, err := p.judge(r.rules, c, root)
	if err != nil {
		return err
	}
	here := sync.OnceValue(func() conditions { return c.measure(ctx, p.Repo.Root) })
	run.Receipt, run.Why = p.reusable(result, here)
	if run.Receipt != nil && !r.options.Force {
		run.Reused = true
		r.tell(func(w Watcher) { w.Finished(run) })
		return nil
	}
	if since := r.sinceLastPass(result, root); since != "" {
		run.Why = since
	}
	run.Receipt, run.Last = nil, p.lastRun(c).Duration
	run.Spooled = p.Sandboxed()
	if !run.Spooled {
		if err := p.writable(); err != nil {
			return err
		}
	}
	return r.earn(ctx, run, result, root, here)
}

func (r *runner) sinceLastPass(result Result, root string) string {
	if result.State != Missing || len(result.evidence.counted) > 0 {
		return ""
	}
	return r.project.sinceLastPass(Verdict{Commit: r.commit.ID, Tree: root}, result)
}

func (r *runner) earn(ctx context.Context, run *Run, result Result, root string, here func() conditions) error {
	p, c := r.project, result.rule
	who := make(chan notes.Who, 1)
	go func() { who <- p.whoAmI(r.options.Actor) }()
	var output *capture
	r.tell(func(w Watcher) { output = newCapture(w.Started(run)) })
	defer r.tell(func(w Watcher) { w.Finished(run) })

	at, leave, err := r.enter(ctx, c, root, here, output.shown)
	if err != nil {
		return interruptedOr(ctx, err)
	}
	defer leave()
	if at.before.ID != root { // a check beside this one has changed the working content
		if result, err = p.judge(r.rules, c, at.before.ID); err != nil {
			return err
		}
	}
	attempt, err := p.begin(result, at, <-who)
	if err != nil {
		return err
	}
	end := execute(ctx, c.Run, at.repo.Root, c.Timeout, output)
	run.Ended.Store(true)
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	attempt.Record.DurationMS = time.Since(attempt.Record.Time).Milliseconds()
	after, err := p.retake(at.repo)
	run.Detail = attempt.conclude(p, c, end, output, after, err)
	return r.record(ctx, run, c, attempt.Record, logOf(output, run.Detail))
}

func interruptedOr(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	return err
}

func (r *runner) record(ctx context.Context, run *Run, c *rule, record *notes.Receipt, log []byte) error {
	p := r.project
	defer p.reload()
	if run.Spooled {
		err := errors.Join(record.Seal(), p.spool(record, log))
		if err == nil {
			run.Receipt = record
		}
		return err
	}
	r.mu.Lock() // one passphrase prompt at a time
	warning, err := p.seal(ctx, r.rules, record, false)
	r.mu.Unlock()
	if err == nil {
		err = p.file(record, log)
	}
	if err != nil {
		return fmt.Errorf("%s %s, but its receipt could not be stored: %w", c.Name, record.Outcome, err)
	}
	if warning != nil {
		r.tell(func(w Watcher) { w.Warn(warning) })
	}
	run.Receipt = record
	p.remember(c, record)
	return nil
}
