package main

import (
	"bufio"
	"bytes"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"git-receipts/internal/git"
	"git-receipts/internal/ledger"
	"git-receipts/notes"
)

// world is a repository with a remote, a ledger and a transcript. One of size n
// has n files, n notes, n/100 commits, 10n ledger lines and n KB of transcript.
// Size 0 has two dozen files, one commit and its notes.
type world struct {
	size int
	dir  string
}

func (w *world) path(name string) string { return filepath.Join(w.dir, name) }

func (w *world) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = w.path("repo"), append(os.Environ(), "XDG_DATA_HOME="+w.path("data"))
	return cmd
}

// run runs a script that must succeed.
func (w *world) run(script string) string {
	out, err := w.command("sh", "-ec", script).CombinedOutput()
	if err != nil {
		log.Panicf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func newWorld(parent string, size int) *world {
	w := &world{size, filepath.Join(parent, fmt.Sprint(size))}
	if _, err := os.Stat(w.dir); err == nil {
		return w
	}
	log.Printf("building a repository of size %d", size)
	check(os.MkdirAll(w.path("repo"), 0o777))
	w.run("git init -q . && git init -q --bare ../origin.git && git remote add origin ../origin.git")
	importer := w.command("git", "fast-import", "--quiet")
	importer.Stdin = w.history()
	check(importer.Run())
	// The pause lets the index be written in a later second than the files.
	w.run("git reset -q --hard && mkdir build && touch build/ignored && sleep 1 && git status && git receipts run")
	w.addNotes()
	w.run(`git push -qu origin main refs/notes/receipts && git receipts sync && git receipts install git
		git receipts install claude --user`)
	w.run("git receipts run --policy most && git receipts run --policy glob && git receipts sync && git gc -q")
	w.addLedger()
	w.addTranscript()
	return w
}

// history returns a fast-import stream. Folders hold 1 to 40 files, up to four deep.
func (w *world) history() *bytes.Buffer {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // repeatable
	var stream bytes.Buffer
	commit := func(branch string) {
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter B <b@example.com> 1700000000 +0000\ndata 4\nstep\n", branch)
	}
	write := func(path, content string) {
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", path, len(content), content)
	}
	const config = "[checks.test]\nrun = \"true\"\n"
	commit("main")
	write(".receipts.toml", config)
	write(".gitignore", "/build/\n")
	write("docs/guide.md", "guide")
	write("main.go", "package main")
	var paths []string
	for len(paths) < max(w.size, 20) {
		folder := ""
		for range 1 + random.IntN(4) {
			folder += fmt.Sprintf("part%d/", random.IntN(24))
		}
		for range min(1+random.IntN(40), max(w.size, 20)-len(paths)) {
			paths = append(paths, fmt.Sprintf("%sfile_%d.%s", folder, len(paths), [...]string{"go", "md", "json"}[random.IntN(3)]))
			write(paths[len(paths)-1], fmt.Sprintln("content", len(paths)))
		}
	}
	for i := range w.size / 100 {
		commit("main")
		write(paths[random.IntN(len(paths))], fmt.Sprintln("edit", i))
	}
	for branch, pathspecs := range map[string]string{"most": `[".", ":!docs"]`, "glob": `["*.go"]`} {
		commit(branch)
		write(".receipts.toml", config+"paths = "+pathspecs+"\n")
	}
	return &stream
}

// addNotes copies HEAD's receipt to each commit, and to other trees up to the size.
func (w *world) addNotes() {
	repo := must(git.Open(w.path("repo")))
	defer repo.Close()
	store := notes.Open(repo)
	model := must(must(store.View()).Note(repo.Head().Tree)).Records[0]
	commits := must(repo.Log("--skip=1", "HEAD"))
	var records []*notes.Receipt
	for i := range w.size - 1 {
		record := *model
		if record.Tree = repo.Format.Hash(git.Object{Kind: git.KindBlob, Data: fmt.Append(nil, i)}); i < len(commits) {
			record.Tree = commits[i].Tree
		}
		record.Keys = []string{record.Tree}
		check(record.Seal())
		records = append(records, &record)
	}
	check(store.Append(records...))
}

func (w *world) addLedger() {
	book := ledger.Open(w.path("data/gptme/receipts.jsonl"))
	for i := range max(1, 10*w.size) {
		must(book.Append(ledger.Call{
			Session: fmt.Sprint("session-", i/200), Model: "model", Type: "Bash", Target: fmt.Sprintf("go test ./part%d/...", i),
			Workspace: w.path("repo"), Time: time.Now(), Agent: "claude", Kind: ledger.Shell,
		}))
	}
}

func (w *world) addTranscript() {
	f := must(os.Create(w.path("transcript.jsonl")))
	out := bufio.NewWriter(f)
	const line = `{"type":%[1]q,"timestamp":"2020-01-02T10:00:00Z","cwd":%[2]q,"sessionId":"s","message":{"role":%[1]q,"content":[%[3]s]}}` + "\n"
	output := strings.Repeat(`ok  \texample.com/part\t0.01s\n`, 50)
	for i, written := 0, 0; written <= 1000*w.size; i++ {
		written += must(fmt.Fprintf(out, line, "assistant", w.path("repo"),
			fmt.Sprintf(`{"type":"tool_use","id":"t%d","name":"Bash","input":{"command":"go test ./part%d/... | tail"}}`, i, i)))
		written += must(fmt.Fprintf(out, line, "user", w.path("repo"),
			fmt.Sprintf(`{"type":"tool_result","tool_use_id":"t%d","content":"%s","is_error":false}`, i, output)))
	}
	check(out.Flush())
	check(f.Close())
}

func buildEmptyProgram(dir string) string {
	source, program := filepath.Join(dir, "empty.go"), filepath.Join(dir, "empty")
	check(os.WriteFile(source, []byte("package main\n\nfunc main() {}\n"), 0o600))
	check(exec.Command("go", "build", "-ldflags=-s -w", "-o", program+".linked", source).Run())
	check(exec.Command("cp", program+".linked", program).Run()) // as make does with ours
	return program
}
