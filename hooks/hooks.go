// Package hooks answers coding agents' hook events. A file for each agent turns
// its payloads into one kind of event and our answer into its dialect, and one
// handler serves them all.
package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"

	"git-receipts/internal/diag"
	"git-receipts/internal/files"
	"git-receipts/internal/ledger"
	"git-receipts/internal/text"
)

// adapter speaks one agent's protocol.
type adapter struct {
	parse func(payload gjson.Result) event
	reply func(*event, answer) reply
	// idle is printed in place of silence.
	idle string
}

func adapterFor(agent string) (adapter, bool) {
	switch agent {
	case "claude":
		return adapter{parse: parseClaude, reply: claudeReply}, true
	case "codex":
		return adapter{parse: parseCodex, reply: claudeReply}, true
	case "gemini":
		return adapter{parse: parseGemini, reply: geminiReply}, true
	case "copilot":
		return adapter{parse: parseCopilot, reply: copilotReply}, true
	case "cursor":
		return adapter{parse: parseCursor, reply: cursorReply, idle: "{}\n"}, true
	case "opencode":
		return adapter{parse: parseOpenCode, reply: plainReply}, true
	case "hermes":
		return adapter{parse: parseHermes, reply: plainReply}, true
	case "gptme":
		return adapter{parse: parseGptme, reply: plainReply}, true
	}
	return adapter{}, false
}

// Known reports whether Run can serve the agent.
func Known(agent string) bool {
	_, ok := adapterFor(agent)
	return ok
}

// Run serves the named agent's hook entry: it reads one payload and writes the
// answer, if there is one, well before the agent stops waiting. What goes wrong
// is a warning on stderr and never an obstacle to the agent, except that a
// command that looks like publishing is denied if it cannot be judged.
func Run(entry string, stdin io.Reader, stdout, stderr io.Writer) {
	warn := func(err error) {
		if err != nil {
			fmt.Fprintln(stderr, prefix+text.Line(err.Error()))
		}
	}
	a, ok := adapterFor(entry)
	if !ok {
		warn(fmt.Errorf("no agent is called %q", entry))
		return
	}
	output, err := guarded(0, func() (string, error) { return serve(entry, stdin, warn) })
	warn(err)
	if output = cmp.Or(output, a.idle); output != "" {
		fmt.Fprint(stdout, output)
	}
}

// prefix starts all that we say to an agent or its user.
const prefix = "git-receipts: "

func serve(entry string, stdin io.Reader, warn func(error)) (string, error) {
	data, readErr := readPayload(stdin)
	payload := gjson.ParseBytes(data.json)
	agent := sender(entry, payload)
	a, _ := adapterFor(agent)
	if readErr != nil && !errors.Is(readErr, files.ErrTooLarge) {
		return a.idle, readErr
	}
	e := a.parse(payload)
	e.agent = agent
	if agent != entry {
		e.via = entry
	}

	h := handler{event: &e, warn: warn}
	var ans answer
	if readErr == nil {
		ans = h.handle()
	} else if e.moment == beforeTool {
		if e.tool.kind == ledger.Shell && data.mayPublish {
			ans = unjudged(readErr)
		}
		h.record(ans)
	}
	diag.Log().Debug().Str("agent", agent).Int("moment", int(e.moment)).Str("tool", e.tool.name).Str("refusal", ans.refusal).Msg("hook")
	r := a.reply(&e, ans)
	if r == nil {
		return a.idle, readErr
	}
	encoded, err := json.Marshal(r)
	return string(encoded) + "\n", errors.Join(readErr, err)
}

// sender names the agent that wrote a payload. Copilot and Cursor also run the
// entries in Claude Code's settings.
func sender(entry string, payload gjson.Result) string {
	switch {
	case entry != "claude":
		return entry
	case isCursor(payload):
		return "cursor"
	case isCopilot(payload):
		return "copilot"
	}
	return entry
}
