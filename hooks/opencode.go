package hooks

import "github.com/tidwall/gjson"

// parseOpenCode reads what our plugin relays: a handler's input and output, or
// a bus event, with the directory and the model added. OpenCode cannot be sent
// back, so its stop gets a report.
func parseOpenCode(p gjson.Result) event {
	input, output := p.Get("input"), p.Get("output")
	e := event{session: first(p, "input.sessionID", "properties.sessionID"), model: p.Get("model").Str, cwd: p.Get("cwd").Str}
	name, id := input.Get("tool").Str, input.Get("callID").Str
	switch {
	case name != "" && output.Get("args").Exists():
		e.moment, e.tool = beforeTool, newTool(name, id, output.Get("args"))
	case name != "":
		e.moment, e.tool = afterTool, newTool(name, id, input.Get("args"))
		e.result = exitedWith(output.Get("metadata.exit"), output.Get("output").Str)
	case output.Get("text").Exists():
		e.moment, e.message = said, output.Get("text").Str
	case p.Get("type").Str == "session.created":
		e.moment = sessionStart
	case p.Get("type").Str == "session.idle":
		e.moment = stop
	}
	return e
}
