package checks

import (
	"cmp"
	"os"
	"strings"

	"git-receipts/internal/text"
	"git-receipts/notes"
)

// callingAgent reads the variables that agents set for the commands they run.
func callingAgent() (agent, session string) {
	for _, known := range []struct {
		agent, variable string
		isSession       bool
	}{
		{"codex", "CODEX_SESSION_ID", true}, {"codex", "CODEX_THREAD_ID", true}, {"copilot", "COPILOT_AGENT_SESSION_ID", true},
		{"gemini", "GEMINI_CLI", false}, {"gptme", "GPTME_SESSION_ID", true}, {"claude", "CLAUDE_CODE_SESSION_ID", true},
	} {
		if value := os.Getenv(known.variable); value != "" && known.isSession {
			return known.agent, value
		} else if value != "" {
			return known.agent, ""
		}
	}
	return "", ""
}

func inAgent() bool {
	agent, _ := callingAgent()
	return agent != ""
}

// whoAmI describes this process's user; actor may be empty.
func (p *Project) whoAmI(actor string) notes.Who {
	who := notes.Who{Actor: actor}
	who.Agent, who.Session = callingAgent()
	if who.Agent == "gptme" {
		who.Model = os.Getenv("GPTME_MODEL")
	}
	return p.complete(who)
}

// maxWho bounds each part of a record that comes from the environment.
const maxWho = 200

// complete names the actor where nobody else has.
func (p *Project) complete(who notes.Who) notes.Who {
	who.Actor = cmp.Or(who.Actor, os.Getenv("RECEIPTS_ACTOR"))
	if who.Actor == "" {
		_, address, _ := strings.Cut(p.Store.Identity(), "<")
		who.Actor = strings.TrimSuffix(address, ">")
	}
	return notes.Who{
		Actor: text.Clip(who.Actor, maxWho), Agent: text.Clip(who.Agent, maxWho),
		Session: text.Clip(who.Session, maxWho), Model: text.Clip(who.Model, maxWho),
	}
}
