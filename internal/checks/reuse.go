package checks

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"git-receipts/internal/text"
	"git-receipts/notes"
)

// conditions is what a check's env and tools hold now.
type conditions struct{ env, tools map[string]string }

const toolTimeout = time.Minute

// measure runs the check's tools in dir.
func (c *rule) measure(ctx context.Context, dir string) conditions {
	now := conditions{map[string]string{}, map[string]string{}}
	for _, name := range c.Env {
		value, set := os.LookupEnv(name)
		now.env[name] = fmt.Sprint(set, " ", value)
	}
	for _, tool := range c.Tools {
		sum := sha256.New()
		end := execute(ctx, tool, dir, toolTimeout, sum)
		now.tools[tool] = fmt.Sprintf("%x %s", sum.Sum(nil), end)
	}
	return now
}

// digests hides the values. A record's nonce salts them, so that equal values
// look different in different records.
func digests(values map[string]string, nonce string) map[string]string {
	hidden := make(map[string]string, len(values))
	for name, value := range values {
		hidden[name] = fmt.Sprintf("%.8x", sha256.Sum256([]byte(nonce+"\x00"+name+"\x00"+value)))
	}
	return hidden
}

func differing(now, recorded map[string]string, nonce string) (names []string) {
	for name, digest := range digests(now, nonce) {
		if recorded[name] != digest {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// reusable answers "may I skip it?": it returns a pass made under the same
// conditions on this platform, or says why there is none. It calls measure only
// if there is a pass to compare with.
func (p *Project) reusable(result Result, measure func() conditions) (*notes.Receipt, string) {
	if result.State != Passed {
		return nil, result.Reason
	}
	passes := slices.DeleteFunc(result.standing(Platform), func(r *notes.Receipt) bool { return !result.rule.fresh(r) })
	if len(passes) == 0 {
		return nil, fmt.Sprintf("passed on %s, but this platform is %s", text.Line(result.Receipt.Platform), Platform)
	}
	now, first := measure(), ""
	for _, pass := range passes {
		var why []string
		if names := differing(now.env, pass.Env, pass.Nonce); len(names) > 0 {
			why = append(why, "the value of "+text.List(names, namesShown)+" changed since its pass")
		}
		if names := differing(now.tools, pass.Tools, pass.Nonce); len(names) > 0 {
			why = append(why, "the output of "+text.List(names, namesShown)+" changed since its pass")
		}
		if !slices.Contains(result.evidence.vouched, pass) && p.signsFor(result.rules) {
			why = append(why, "its pass lacks a trusted signature, so it counts only in this clone")
		}
		if len(why) == 0 {
			return pass, ""
		}
		first = cmp.Or(first, strings.Join(why, "; "))
	}
	return nil, first
}

// signsFor reports whether a new run would be signed with a listed key.
func (p *Project) signsFor(r *rules) bool {
	key, err := notes.SigningKey(p.Repo)
	if err != nil {
		return false
	}
	public, err := key.Public()
	listed, revoked := r.signers.Lists(public)
	return err == nil && listed && !revoked
}

// WhyRerun says why run would not reuse a result's pass, or "" if it would. It
// starts a check's tools only if a run in this clone has started them before.
func (p *Project) WhyRerun(ctx context.Context, result Result) string {
	_, why := p.reusable(result, func() conditions {
		c := *result.rule
		if p.lastRun(&c).Definition != c.definition {
			c.Tools = nil
		}
		return c.measure(ctx, p.Repo.Root)
	})
	return why
}
