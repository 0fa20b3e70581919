package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func samples() []string { return []string{"claude", "codex", "gemini", "copilot"} }

func sample(t testing.TB, agent string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", agent+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func save(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "session.jsonl")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// digest puts a call on one line, for comparing.
func digest(c Call) string {
	state := "?"
	if c.Exit != nil {
		state = fmt.Sprint(*c.Exit)
	} else if c.Failed {
		state = "failed"
	}
	return fmt.Sprintf("%s[%s%s] in %q: %s",
		[]string{"other", "shell", "edit", "look"}[c.Kind], c.Command, strings.Join(c.Paths, " "), c.Dir, state)
}

func digests(t *testing.T, path string) ([]string, Summary) {
	t.Helper()
	var got []string
	summary, err := Read(path, func(c Call) { got = append(got, digest(c)) })
	if err != nil {
		t.Fatal(err)
	}
	return got, summary
}

func TestReadsEachAgentsTranscript(t *testing.T) {
	t.Parallel()
	for _, agent := range samples() {
		dir := map[string]string{"claude": "/home/user/project", "codex": "/home/user/project"}[agent]
		saved := "\ufeff" + strings.ReplaceAll(sample(t, agent), "\n", "\r\n\r\n")
		for _, content := range []string{sample(t, agent), saved} {
			path := save(t, content)
			got, summary := digests(t, path)
			for _, want := range []string{
				fmt.Sprintf("shell[echo ok] in %q: 0", dir),
				fmt.Sprintf("shell[sh -c 'echo failing; exit 3'] in %q: 3", dir),
			} {
				if n := strings.Count(strings.Join(got, "\n"), want); n != 1 {
					t.Errorf("%s: %s appears %d times in %q", agent, want, n, got)
				}
			}
			if summary.Start.Year() != 2027 || summary.Gaps {
				t.Errorf("%s: summary %+v", agent, summary)
			}
			if message, err := LastMessage(path); message != "Correction: nothing was pushed." || err != nil {
				t.Errorf("%s: last message %q, %v", agent, message, err)
			}
		}
	}
}

func claudeUse(id, tool, input string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}}`+"\n", id, tool, input)
}

// claudeDone is the result of call "1".
func claudeDone(details, fields string) string {
	return fmt.Sprintf(`{"type":"user","toolUseResult":%s,"message":{"content":[{"type":"tool_result","tool_use_id":"1",%s}]}}`+"\n", details, fields)
}

func TestCalls(t *testing.T) {
	t.Parallel()
	bash := claudeUse("1", "Bash", `{"command":"x"}`)
	geminiDone := `{"id":"a","name":"replace","args":{"file_path":"a.go"},"status":"success"}`
	tests := map[string]struct{ records, want string }{
		"claude background":  {bash + claudeDone(`{"backgroundTaskId":"b"}`, `"content":""`), `shell[x] in "": ?`},
		"claude grep exit 1": {bash + claudeDone(`{"returnCodeInterpretation":"none"}`, `"content":""`), `shell[x] in "": ?`},
		"claude refused":     {bash + claudeDone(`""`, `"content":"denied","is_error":true`), `shell[x] in "": failed`},
		"claude imitation":   {bash + claudeDone(`{}`, `"content":"Exit code 7"`), `shell[x] in "": 0`},
		"claude no result":   {bash, `shell[x] in "": ?`},
		"claude tools": {
			claudeUse("1", "Write", `{"file_path":"/a"}`) + claudeUse("2", "Read", `{}`) + claudeUse("3", "mcp__x", `{}`),
			`edit[/a] in "": ?; look[] in "": ?; other[] in "": ?`,
		},
		"codex without items": {`{"type":"turn_context","payload":{"cwd":"/p"}}
			{"type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"1","arguments":"{\"command\":[\"ls\",\"a b\"],\"workdir\":\"sub\"}"}}
			{"type":"response_item","payload":{"type":"function_call_output","call_id":"1","output":"Exit code: 2\nOutput:\nExit code: 0"}}
			{"type":"response_item","payload":{"type":"custom_tool_call","name":"apply_patch","call_id":"2","input":"*** Add File: a.txt\n+*** Add File: b\n"}}`,
			`shell[ls 'a b'] in "/p/sub": 2; edit[a.txt] in "/p": ?`},
		"codex items": {`{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"FileChange","id":"1","changes":{"/p/a.go":{"type":"update","move_path":"/p/b.go"}}}}}
			{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"2","command":["sh","-c","x"],"cwd":"file:///a%20b","status":"declined","exit_code":-1}}}`,
			`edit[/p/a.go /p/b.go] in "": ?; shell[x] in "/a b": failed`},
		"gemini repeats": {`{"type":"gemini","toolCalls":[` + geminiDone + `]}
			{"type":"gemini","toolCalls":[` + geminiDone + `,{"id":"b","name":"run_shell_command","args":{"command":"x","dir_path":"sub"},"status":"cancelled"}]}`,
			`edit[a.go] in "": ?; shell[x] in "sub": failed`},
		"copilot still running": {`{"type":"session.start","data":{"context":{"cwd":"/p"}}}
			{"type":"tool.execution_start","data":{"toolCallId":"1","toolName":"bash","arguments":{"command":"x"}}}
			{"type":"tool.execution_complete","data":{"toolCallId":"1","success":true,"result":{"content":"<command with shellId: 0 is still running>"}}}`,
			`shell[x] in "/p": ?`},
	}
	for name, tt := range tests {
		if got, _ := digests(t, save(t, tt.records)); strings.Join(got, "; ") != tt.want {
			t.Errorf("%s: got %q, want %s", name, got, tt.want)
		}
	}
}

func TestSubagentsAreRead(t *testing.T) {
	t.Parallel()
	path := save(t, claudeUse("1", "Agent", `{}`))
	if err := os.CopyFS(filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents"),
		os.DirFS(filepath.Dir(save(t, claudeUse("1", "Bash", `{"command":"x"}`))))); err != nil {
		t.Fatal(err)
	}
	if got, _ := digests(t, path); !slices.Contains(got, `shell[x] in "": ?`) {
		t.Errorf("got %q", got)
	}
}

func TestBadFiles(t *testing.T) {
	t.Parallel()
	if _, err := Read(save(t, "{\"role\":\"user\"}\nprose\n"), func(Call) {}); !errors.Is(err, ErrFormat) {
		t.Errorf("foreign file: %v", err)
	}
	if _, err := Read(t.TempDir(), func(Call) {}); err == nil {
		t.Error("a folder was read")
	}
	torn := save(t, sample(t, "claude")+`{"type":"assistant","message":{"content":"Pushed`)
	if got, summary := digests(t, torn); len(got) != 2 || !summary.Gaps {
		t.Errorf("torn file: %q, %+v", got, summary)
	}
	if message, _ := LastMessage(torn); message != "" {
		t.Errorf("torn file ends in %q", message)
	}
}

func TestExitCodesInText(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		parse func(string) (int, bool)
		text  string
		code  int
		ok    bool
	}{
		{GeminiExit, "<untrusted_context>\nOutput: x\nExit Code: 3\nProcess Group PGID: 9\n</untrusted_context>", 3, true},
		{GeminiExit, "Output: Exit Code: 7\nok\nProcess Group PGID: 9", 0, true},
		{GeminiExit, "Output: x\nSignal: 9\nProcess Group PGID: 9", 0, false},
		{GeminiExit, "Output: x\nExit Code: 1\nBackground PIDs: 4\nProcess Group PGID: 9", 0, false},
		{GeminiExit, "Command moved to background", 0, false},
		{CopilotExit, "x\n<shellId: 2 completed with exit code 3>", 3, true},
		{CopilotExit, "<shellId: 2 completed with exit code 0>\n<command with shellId: 0 is still running>", 0, false},
		{ClaudeExit, "Exit code 3\nfailing", 3, true},
		{ClaudeExit, "denied\nExit code 3", 0, false},
	} {
		if code, ok := tt.parse(tt.text); ok != tt.ok || ok && code != tt.code {
			t.Errorf("%q: got %d, %v", tt.text, code, ok)
		}
	}
}

func TestExitCodeOfCodexCall(t *testing.T) {
	t.Parallel()
	for id, want := range map[string]int{"call_1": 0, "call_3": 3, "call_5": 0, "call_8": 4, "call": -1, "msg_20": -1} {
		if code, ok := ExitCode("testdata/codex.jsonl", id); ok != (want >= 0) || ok && code != want {
			t.Errorf("%s: got %d, %v", id, code, ok)
		}
	}
}

func TestLastMessageReadsOnlyTheEnd(t *testing.T) {
	t.Parallel()
	path := save(t, "")
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	want := strings.Repeat("long ", 20000)
	const hole = 1 << 36 // far more than could be read in a test's time
	if _, err := f.WriteAt([]byte("\n"+`{"type":"gemini","content":"`+want+`"}`+"\n"+`{"$set":{}}`), hole); err != nil {
		t.Skip("no sparse files:", err)
	}
	if got, err := LastMessage(path); got != want || err != nil {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestAwaitMessageWaitsForALateWrite(t *testing.T) {
	t.Parallel()
	before := sample(t, "copilot") + `{"type":"user.message","data":{}}` + "\n"
	path := save(t, before)
	if got, err := AwaitMessage(t.Context(), path); got != "" || err != nil {
		t.Fatalf("an earlier turn's message was taken: %q, %v", got, err)
	}
	after := save(t, before+`{"type":"assistant.message","data":{"content":"Done."}}`)
	time.AfterFunc(5*time.Millisecond, func() { _ = os.Rename(after, path) })
	if got, err := AwaitMessage(t.Context(), path); got != "Done." || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

// repeated reads as n pieces without ever holding more than one.
type repeated struct {
	piece func(i int) string
	n     int
	rest  strings.Reader
}

func (r *repeated) Read(p []byte) (int, error) {
	if r.rest.Len() == 0 && r.n > 0 {
		r.n--
		r.rest.Reset(r.piece(r.n))
	}
	return r.rest.Read(p)
}

// Not parallel: it measures the process's heap.
func TestMemoryDoesNotGrowWithTheFile(t *testing.T) {
	megabyte := strings.Repeat(`line\n`, 1<<20/6)
	head, tail, _ := strings.Cut(claudeDone(`{}`, `"content":"first @ last"`), "@")
	for name, src := range map[string]io.Reader{
		"one huge line": io.MultiReader(strings.NewReader(claudeUse("1", "Bash", `{"command":"x"}`)+head),
			&repeated{n: 40, piece: func(int) string { return megabyte }}, strings.NewReader(tail)),
		"calls that never end": &repeated{n: 80, piece: func(i int) string {
			return claudeUse(fmt.Sprint(i), "Bash", `{"command":"`+megabyte[:600000]+`"}`)
		}},
	} {
		var peak uint64
		_, err := read(src, func(c Call) {
			if c.Output != "" && (!strings.HasPrefix(c.Output, "first line\n") || !strings.HasSuffix(c.Output, "line\n last")) {
				t.Errorf("%s: the output lost an end", name)
			}
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			peak = max(peak, stats.HeapAlloc)
		})
		if err != nil || peak == 0 || peak > 16<<20 {
			t.Errorf("%s: %d bytes live, %v", name, peak, err)
		}
	}
}

func TestAbridgedJSONStaysValid(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.StringOfN(rapid.SampledFrom([]rune("a\\\"\n<u\x01")), 1, 7, -1).Draw(t, "unit")
		long := strings.Repeat(unit, 5*keptEnd/len(unit))
		line, _ := json.Marshal([]string{long, "next"})
		cut := rapid.IntRange(0, len(line)).Draw(t, "cut")
		var a abridger
		a.write(line[:cut])
		a.write(line[cut:])
		var got []string
		if err := json.Unmarshal(a.line(), &got); err != nil {
			t.Fatal(err)
		}
		if len(got[0]) >= len(long) || got[0][:99] != long[:99] || !strings.HasSuffix(got[0], long[len(long)-99:]) || got[1] != "next" {
			t.Fatalf("abridged to %d bytes, then %q", len(got[0]), got[1])
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, agent := range samples() {
		f.Add([]byte(sample(f, agent)))
	}
	path := filepath.Join(f.TempDir(), "session.jsonl")
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = read(bytes.NewReader(data), func(c Call) {
			if c.Exit != nil && (c.Kind != Shell || c.Failed != (*c.Exit != 0)) {
				t.Errorf("inconsistent call %+v", c)
			}
		})
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		var ahead, behind []string
		err := errors.Join(
			forward(bytes.NewReader(data), func(line []byte) { ahead = append(ahead, string(line)) }),
			backward(path, func(line []byte) bool { behind = append(behind, string(line)); return true }))
		if slices.Reverse(behind); err != nil || !slices.Equal(ahead, behind) {
			t.Errorf("forward gave %q, backward %q, %v", ahead, behind, err)
		}
		if _, err := LastMessage(path); err != nil {
			t.Error(err)
		}
		ExitCode(path, "call_1")
	})
}
