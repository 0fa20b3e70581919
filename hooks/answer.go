package hooks

// answer is what we have to tell the agent. The zero answer lets it go on. No
// answer can approve a call, since that would skip the user's own approval.
type answer struct {
	refusal string // denies the call, or sends a stopping agent back
	context string // for the model
	notice  string // for the user
}

// reply is an answer in an agent's dialect, as JSON. A nil reply is silence.
type reply map[string]any

// with adds a member unless its text is empty.
func (r reply) with(name, text string) reply {
	if text == "" {
		return r
	}
	if r == nil {
		r = reply{}
	}
	r[name] = text
	return r
}

// plainReply is the dialect that most agents share, and that our plugins read.
func plainReply(_ *event, a answer) reply {
	var r reply
	if a.refusal != "" {
		r = reply{"decision": "block", "reason": a.refusal}
	}
	return r.with("context", a.context).with("systemMessage", a.notice)
}
