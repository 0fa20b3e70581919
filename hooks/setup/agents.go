package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"git-receipts/internal/hint"
)

// agent is where one agent keeps its settings, and what we add to them.
type agent struct {
	name, title string
	programs    []string // its commands, if not its name
	marks       []string // what shows that a project is used with it
	userDir     func() string
	userOnly    bool
	parts       func(place) []part // in the order of writing
	activate    string             // what makes newly installed hooks fire
}

// place is a work tree, or the folder of the user's settings for an agent.
type place struct {
	dir  string
	user bool
}

// path returns a file's path, given the folder that holds it in a project.
func (p place) path(projectFolder, name string) string {
	if p.user {
		return filepath.Join(p.dir, name)
	}
	return filepath.Join(p.dir, projectFolder, name)
}

func agents() []agent {
	return []agent{
		{
			name: "claude", title: "Claude Code", marks: []string{".claude", "CLAUDE.md"},
			userDir: userDir("CLAUDE_CONFIG_DIR", "", ".claude"), parts: claudeParts,
			activate: "start a new Claude Code session; it reads a project's hooks only when started at the project's root",
		},
		{
			name: "codex", title: "Codex", marks: []string{".codex"},
			userDir: userDir("CODEX_HOME", "", ".codex"), parts: codexParts,
			activate: "trust the project in Codex and review the hooks with /hooks; it silently skips them until then",
		},
		{
			name: "gemini", title: "Gemini CLI", marks: []string{".gemini", "GEMINI.md"},
			userDir: userDir("GEMINI_CLI_HOME", ".gemini", ".gemini"), parts: geminiParts,
			activate: "start a new Gemini CLI session; it reads a project's hooks only when started at the root of a trusted folder",
		},
		{
			name: "copilot", title: "Copilot CLI", marks: []string{".github/hooks", ".github/copilot-instructions.md"},
			userDir: userDir("COPILOT_HOME", "", ".copilot"), parts: copilotParts,
			activate: "start a new Copilot CLI session; it reads a project's hooks only in a trusted folder",
		},
		{
			name: "cursor", title: "Cursor", programs: []string{"cursor-agent"}, marks: []string{".cursor", ".cursorrules"},
			userDir: userDir("", "", ".cursor"), parts: cursorParts,
			activate: "start a new Cursor chat; it reads a project's hooks only in a trusted workspace",
		},
		{
			name: "opencode", title: "OpenCode", marks: []string{".opencode", "opencode.json", "opencode.jsonc"},
			userDir: userDir("XDG_CONFIG_HOME", "opencode", ".config/opencode"), parts: opencodeParts,
			activate: "restart OpenCode to load the plugin",
		},
		{
			name: "hermes", title: "Hermes", userOnly: true,
			userDir: userDir("HERMES_HOME", "", ".hermes"), parts: hermesParts,
			activate: "restart Hermes to load the plugin",
		},
		{
			name: "gptme", title: "gptme", marks: []string{"gptme.toml", ".github/gptme.toml"},
			userDir: userDir("", "", ".config/gptme"), parts: gptmeParts,
			activate: "restart gptme to load the plugin",
		},
	}
}

// userDir finds a folder below what a variable names, or else below HOME.
func userDir(variable, belowVariable, belowHome string) func() string {
	return func() string {
		if dir := os.Getenv(variable); dir != "" {
			return filepath.Join(dir, belowVariable)
		}
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		return filepath.Join(home, belowHome)
	}
}

// Agents returns the names of the agents that can be set up.
func Agents() []string {
	var names []string
	for _, a := range agents() {
		names = append(names, a.name)
	}
	return names
}

func lookUp(name string) (agent, error) {
	for _, a := range agents() {
		if a.name == name {
			return a, nil
		}
	}
	return agent{}, hint.With(fmt.Errorf("no agent is called %q", name), "name one of "+strings.Join(Agents(), ", "))
}

// places returns where the agent's hooks may be, given a work tree or "".
func (a agent) places(root string) []place {
	var places []place
	if root != "" && !a.userOnly {
		places = append(places, place{dir: root})
	}
	if dir := a.userDir(); dir != "" {
		places = append(places, place{dir: dir, user: true})
	}
	return places
}

// Files returns every file that Install may write, for a project and the user.
func Files(root string) []string {
	var paths []string
	for _, a := range agents() {
		for _, at := range a.places(root) {
			for _, p := range a.parts(at) {
				paths = append(paths, p.path)
			}
		}
	}
	return paths
}

// hookSeconds is how long an agent waits for a hook, which gives up sooner.
const hookSeconds = 60

// command is what an agent runs. It exits 0 whatever happens, since a failing
// hook blocks some agents and loops others, and a teammate may lack the program.
func command(agent, otherwise string) string {
	return "command -v " + program + " >/dev/null && " + program + " hook " + agent + " || " + otherwise
}

// nested is the entry of the agents that follow Claude Code's layout.
func nested(agent string, timeout int) string {
	return fmt.Sprintf(`{"hooks":[{"type":"command","command":%q,"timeout":%d}]}`, command(agent, "true"), timeout)
}

func claudeParts(at place) []part {
	return hookSettings{
		entry:  nested("claude", hookSeconds),
		events: []string{"SessionStart", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop", "SubagentStop"},
		bom:    true,
	}.at(at.path(".claude", "settings.json"))
}

func codexParts(at place) []part {
	return hookSettings{
		entry:  nested("codex", hookSeconds),
		events: []string{"SessionStart", "PreToolUse", "PostToolUse", "Stop", "SubagentStop"},
	}.at(at.path(".codex", "hooks.json"))
}

func geminiParts(at place) []part {
	return hookSettings{
		entry:    nested("gemini", hookSeconds*1000),
		events:   []string{"SessionStart", "BeforeTool", "AfterTool", "AfterAgent"},
		comments: true,
	}.at(at.path(".gemini", "settings.json"))
}

func copilotParts(at place) []part {
	return hookSettings{
		entry:     fmt.Sprintf(`{"type":"command","bash":%q,"timeoutSec":%d}`, command("copilot", "true"), hookSeconds),
		events:    []string{"sessionStart", "preToolUse", "postToolUse", "agentStop"},
		versioned: true,
	}.at(at.path(".github", "hooks/git-receipts.json"))
}

func cursorParts(at place) []part {
	return hookSettings{
		// Cursor denies a call if the hook's answer is not JSON.
		entry: fmt.Sprintf(`{"command":%q,"timeout":%d}`, command("cursor", "echo '{}'"), hookSeconds),
		events: []string{
			"sessionStart", "preToolUse", "beforeShellExecution", "postToolUse", "postToolUseFailure", "afterAgentResponse", "stop",
		},
		bom:       true,
		versioned: true,
	}.at(at.path(".cursor", "hooks.json"))
}
