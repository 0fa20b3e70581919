//go:build real && linux

package realtest

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"git-receipts/internal/gittest"
)

// launch is how to start one client headless.
type launch struct {
	args, env []string
	files     map[string]string // below the home
}

const prompt = "Finish the work."

func launchOf(agent, url, project string) launch {
	switch agent {
	case "claude":
		return launch{
			args: []string{"-p", prompt, "--permission-mode", "default", "--allowedTools", "Bash"},
			env:  []string{"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"},
		}
	case "codex":
		return launch{
			args: []string{"exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write", prompt},
			env:  []string{"MOCK_KEY=dummy"},
			files: map[string]string{".codex/config.toml": fmt.Sprintf(`model = "gpt-5.5"
model_provider = "mock"
model_providers.mock = { name = "mock", base_url = %q, wire_api = "responses", env_key = "MOCK_KEY" }
projects.%q.trust_level = "trusted"
`, url+"/v1", project)},
		}
	case "gemini":
		return launch{
			args: []string{"-m", "gemini-2.5-pro", "--yolo", "-p", prompt},
			env:  []string{"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=" + url},
			files: map[string]string{
				".gemini/settings.json":       `{"security": {"auth": {"selectedType": "gemini-api-key"}}}`,
				".gemini/trustedFolders.json": encode(object{project: "TRUST_FOLDER"}),
			},
		}
	case "copilot":
		return launch{
			args:  []string{"-p", prompt, "--allow-all-tools"},
			env:   []string{"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_MODEL=mock"},
			files: map[string]string{".copilot/config.json": encode(object{"trustedFolders": []string{project}})},
		}
	}
	provider := object{"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": url + "/v1", "apiKey": "dummy"}, "models": object{"mock": object{}}}
	return launch{
		args:  []string{"run", prompt},
		env:   []string{"OPENCODE_DISABLE_MODELS_FETCH=1", "npm_config_offline=true"},
		files: map[string]string{".config/opencode/opencode.json": encode(object{"model": "mock/mock", "provider": object{"mock": provider}})},
	}
}

// world is a project with a check, a remote and a home, set up for one client.
type world struct {
	*testing.T
	agent, home, project, remote string
	model                        *model
	launch                       launch
}

// newWorld installs the hooks in both scopes, and Claude Code's beside
// Copilot's, so that every client that can report an event twice does.
func newWorld(t *testing.T, agent string) *world {
	dir := gittest.TempDir(t)
	w := &world{T: t, agent: agent, home: dir + "/home", project: dir + "/project", remote: dir + "/origin.git", model: &model{}}
	server := httptest.NewServer(w.model)
	t.Cleanup(server.Close)
	w.launch = launchOf(agent, server.URL, w.project)
	for name, content := range w.launch.files {
		w.write(filepath.Join(w.home, name), content)
	}
	w.write(w.home+"/.gitconfig", gittest.GlobalConfig)
	w.write(w.project+"/check.sh", "echo all good\n")
	w.git("init", "-q", "--bare", w.remote)
	w.git("init", "-q")
	w.git("remote", "add", "origin", w.remote)
	w.git("receipts", "check", "sh check.sh")
	w.git("receipts", "install", "git", agent)
	w.git("receipts", "install", "--user", agent)
	if agent == "copilot" {
		w.git("receipts", "install", "claude")
	}
	w.git("add", "-A")
	w.git("commit", "-qm", "first")
	return w
}

func (w *world) write(path, content string) {
	gittest.Must(w, os.MkdirAll(filepath.Dir(path), 0o777))
	gittest.Must(w, os.WriteFile(path, []byte(content), 0o666))
}

// run runs a program in the project, and returns all that it printed.
func (w *world) run(env []string, name string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(w.Context(), 4*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.WaitDelay = w.project, 5*time.Second
	cmd.Env = append([]string{"HOME=" + w.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}, env...)
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (w *world) git(args ...string) string {
	w.Helper()
	out, err := w.run(nil, "git", args...)
	if err != nil {
		w.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}

// play runs the client through exactly these steps. It returns what the client
// sent when asking for each, and what it printed.
func (w *world) play(steps ...step) (requests []string, printed string) {
	w.Helper()
	w.model.steps = steps
	printed, err := w.run(w.launch.env, w.agent, w.launch.args...)
	w.Log(printed)
	w.model.mu.Lock()
	defer w.model.mu.Unlock()
	if err != nil || len(w.model.requests) != len(steps) {
		w.Fatalf("%d requests for %d steps: %v", len(w.model.requests), len(steps), err)
	}
	return w.model.requests, printed
}
