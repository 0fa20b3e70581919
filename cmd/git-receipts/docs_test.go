package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-receipts/internal/config"
	"git-receipts/internal/gittest"
)

// TestDocsExamples runs the manual's examples. A journey also has:
//
//	session PAGE  type the page's first session, and expect what it shows
//	steps PAGE N  run the page's Nth block of shell
func TestDocsExamples(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("../..")
	gittest.Must(t, err)
	params := journeys("testdata/docs", "ROOT="+root)
	params.Cmds["session"] = scriptSession
	params.Cmds["steps"] = func(ts *testscript.TestScript, _ bool, args []string) {
		n, err := strconv.Atoi(args[1])
		ts.Check(err)
		ts.Check(ts.Exec("sh", "-exc", examples(ts, args[0], "sh")[n]))
	}
	testscript.Run(t, params)
}

// blocks returns a page's code blocks that are marked as a language.
func blocks(page, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		found = append(found, match[1])
	}
	return found
}

func examples(ts *testscript.TestScript, page, language string) []string {
	return blocks(ts.ReadFile(ts.Getenv("ROOT")+"/"+page), language)
}

func scriptSession(ts *testscript.TestScript, _ bool, args []string) {
	varying := regexp.MustCompile(`\b[0-9a-f]{7,}\b|\b[0-9.]+m?s\b| /\S+|\[\w+\]`) // IDs, times, paths and folders
	for _, step := range strings.Split("\n"+examples(ts, args[0], "console")[0], "\n$ ")[1:] {
		command, want, _ := strings.Cut(step, "\n")
		_ = ts.Exec("sh", "-c", command+" 2>&1") // what it prints tells how it ended
		if got := ts.ReadFile("stdout"); varying.ReplaceAllString(strings.TrimSpace(got), "_") != varying.ReplaceAllString(strings.TrimSpace(want), "_") {
			ts.Fatalf("%s printed:\n%s\nbut %s shows:\n%s", command, got, args[0], want)
		}
	}
}

func TestDocsLinksAndConfigs(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../../docs/*.md")
	gittest.Must(t, err)
	for _, page := range append(pages, "../../README.md", "../../CHANGELOG.md") {
		content, err := os.ReadFile(page)
		gittest.Must(t, err)
		for _, example := range blocks(string(content), "toml") {
			if _, err := config.Parse(page, []byte(example)); err != nil {
				t.Error(err)
			}
		}
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)(?:#([\w-]+))?\)`).FindAllStringSubmatch(string(content), -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(page), link[1]))
			if err != nil || !strings.Contains(strings.ReplaceAll(strings.ToLower(string(target)), " ", "-"), link[2]) {
				t.Errorf("%s links to %s#%s, which does not exist", page, link[1], link[2])
			}
		}
	}
}
