package checks

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-receipts/internal/config"
	"git-receipts/internal/diag"
	"git-receipts/internal/files"
	"git-receipts/internal/git"
	"git-receipts/notes"
)

// Call is a lone foreground command that an agent is about to run.
type Call struct {
	Key     string // the same for End
	Command string
	Dir     string
	Who     notes.Who
}

// pending is what Begin leaves for End.
type pending struct {
	V        int        `json:"v"`
	Root     string     `json:"root"`
	Content  *content   `json:"content"`
	Attempts []*attempt `json:"attempts"`
}

func pendingDir() string { return filepath.Join(files.DataDir(), "calls") }

func pendingPath(key string) string {
	return filepath.Join(pendingDir(), fmt.Sprintf("%.16x", sha256.Sum256([]byte(key))))
}

// earnable reports whether watching a command is as good as running the check.
// A hook cannot see the command's env or tools, nor run it as several lines.
func earnable(check config.Check, command string) bool {
	return check.Run == command && len(check.Env)+len(check.Tools) == 0 && !strings.Contains(command, "\n")
}

// mayBeCheck tells, without starting git, whether dir is the top of a work tree
// in which command is a check.
func mayBeCheck(dir, command string) bool {
	commonDir := git.GuessCommonDir(dir)
	if commonDir == "" {
		return false
	}
	var known []config.Check
	if file, _ := config.Read(filepath.Join(dir, config.FileName), config.FileName); file != nil {
		known = file.Checks
	}
	if local, err := ReadLocal(git.StateDir(commonDir)); err == nil {
		known = append(known, local.checks()...)
	}
	return slices.ContainsFunc(known, func(check config.Check) bool { return earnable(check, command) })
}

// Begin notes the content before a call whose command is exactly a check's, at
// the top of the work tree. For any other call it does nothing, and starts no git.
func Begin(call Call) error {
	_ = os.Remove(pendingPath(call.Key)) // an earlier call with this key never ended
	if !mayBeCheck(call.Dir, call.Command) {
		return nil
	}
	p, err := Open(call.Dir)
	if err != nil {
		return err
	}
	defer p.Close()
	verdict, err := p.Working()
	if err != nil {
		return err
	}
	started := pending{V: stateVersion, Root: p.Repo.Root, Content: p.describe(verdict.Tree)}
	for _, result := range verdict.Results {
		if earnable(result.Check, call.Command) {
			attempt, err := p.begin(result, &site{repo: p.Repo, before: p.snapshot}, p.complete(call.Who))
			if err != nil {
				return err
			}
			started.Attempts = append(started.Attempts, attempt)
		}
	}
	data, err := json.Marshal(started)
	if err == nil {
		files.RemoveStale(pendingDir()) // calls that never ended, such as those a user declined
		save(pendingPath(call.Key), data)
	}
	return err
}

// signingPatience keeps a key that waits for a touch from stalling an agent.
const signingPatience = 3 * time.Second

// End records the outcome of a call that Begin noted, once. A nil exit is one
// that the agent's report does not prove, and gives the outcome unknown.
func End(key string, exit *int, output string) error {
	data, err := os.ReadFile(pendingPath(key))
	if err == nil {
		err = os.Remove(pendingPath(key)) // of two hooks for one event, one wins
	}
	var started pending
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err = errors.Join(err, json.Unmarshal(data, &started)); err != nil || started.V != stateVersion {
		return err
	}
	p, err := Open(started.Root)
	if err != nil {
		return err
	}
	defer p.Close()
	started.Content.rebuild(p.trees)
	printed := newCapture(io.Discard)
	_, _ = io.WriteString(printed, output)
	for _, attempt := range started.Attempts {
		err = errors.Join(err, p.end(attempt, ending{exit, "the agent's report does not prove an exit code"}, printed))
	}
	return err
}

func (p *Project) end(attempt *attempt, end ending, printed *capture) error {
	r, err := p.workingRules()
	if err != nil {
		return err
	}
	record := attempt.Record
	at := slices.IndexFunc(r.checks, func(c *rule) bool { return c.Name == record.Check && c.definition == record.Definition })
	if at < 0 {
		return nil // the check was redefined meanwhile
	}
	c := r.checks[at]
	record.DurationMS = max(0, time.Since(record.Time).Milliseconds())
	if c.Timeout > 0 && record.Duration() > c.Timeout {
		end = ending{reason: "it ran past its timeout"}
	}
	after, err := p.Snapshot()
	detail := attempt.conclude(p, c, end, printed, after, err)
	ctx, cancel := context.WithTimeout(context.Background(), signingPatience)
	defer cancel()
	warning, err := p.seal(ctx, r, record, true)
	if err != nil {
		return err
	}
	diag.Log().Debug().AnErr("warning", warning).Str("outcome", string(record.Outcome)).Msg("receipt earned by an agent")
	p.remember(c, record)
	return p.file(record, logOf(printed, detail))
}
