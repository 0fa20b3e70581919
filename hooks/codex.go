package hooks

import (
	"github.com/tidwall/gjson"

	"git-receipts/internal/ledger"
	"git-receipts/internal/transcript"
)

// parseCodex reads Claude Code's protocol, but for the exit code, which only
// the transcript has.
func parseCodex(p gjson.Result) event {
	e := parseClaudeLike(p)
	e.remote = p.Get("tool_target_is_remote").Bool()
	if e.moment == afterTool && e.tool.kind == ledger.Shell {
		code, ok := transcript.ExitCode(p.Get("transcript_path").Str, e.tool.id)
		e.result = exited(code, ok, p.Get("tool_response").Str)
	}
	return e
}
