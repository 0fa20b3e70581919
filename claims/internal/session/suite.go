package session

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"git-receipts/claims/extract"
	"git-receipts/internal/shell"
)

// Suite is a sort of check: the tests, or the target of a check claim.
type Suite string

// The suites.
const (
	Tests     Suite = "tests"
	Build     Suite = extract.Build
	Lint      Suite = extract.Lint
	Typecheck Suite = extract.Typecheck
)

// Noun words a suite for a sentence: "the linter".
func (s Suite) Noun() string {
	switch s {
	case Lint:
		return "the linter"
	case Typecheck:
		return "the type check"
	}
	return "the " + string(s)
}

// Suites returns the suites that a command runs. A command that only names a
// test, as cat or grep would, runs none.
func Suites(c shell.Command) []Suite {
	if len(c.Args) == 0 || slices.ContainsFunc(c.Args[1:], onlyInforms) {
		return nil
	}
	name, args := c.Name(), c.Args[1:]
	switch {
	case strings.HasPrefix(name, "python") && len(args) > 1 && args[0] == "-m":
		return Suites(shell.Command{Args: args[1:]})
	case name == "node" && slices.Contains(args, "--test"):
		return []Suite{Tests}
	case name == "tsc" && !slices.Contains(args, "--noEmit"), name == "cargo" && slices.Equal(tasks(c), []string{"check"}):
		return []Suite{Typecheck, Build}
	case name == "ruff" && slices.Contains(args, "format"), name == "test":
		return nil
	case name == "make" && len(tasks(c)) == 0, name == "cmake" && slices.Contains(args, "--build"):
		return []Suite{Build}
	}
	if suite := toolSuite(name); suite != "" {
		return []Suite{suite}
	}
	var suites []Suite
	for _, task := range tasks(c) {
		if suite := Named(task); suite != "" && !slices.Contains(suites, suite) {
			suites = append(suites, suite)
		}
	}
	return suites
}

func onlyInforms(arg string) bool {
	return shell.Listed("--help --version --collect-only --co --list --listTests --no-run --dry-run", arg)
}

func toolSuite(program string) Suite {
	switch {
	case shell.Listed("pytest py.test unittest nose2 tox nox jest vitest mocha ava jasmine karma rspec phpunit pest "+
		"ctest bats gotestsum ginkgo nextest prove busted", program):
		return Tests
	case shell.Listed("eslint oxlint biome stylelint ruff flake8 pylint golangci-lint staticcheck rubocop shellcheck "+
		"clippy swiftlint ktlint", program):
		return Lint
	case shell.Listed("tsc vue-tsc mypy pyright basedpyright phpstan", program):
		return Typecheck
	}
	return ""
}

// tasks returns the names of the scripts, targets or subcommands that a command runs.
func tasks(c shell.Command) []string {
	if len(c.Args) == 0 {
		return nil
	}
	name := c.Name()
	opts := shell.ParseOptions(c.Args[1:], "-C -f --file --prefix --dir --cwd --filter -F --workspace -pl -x --manifest-path")
	operands := slices.DeleteFunc(opts.Operands, func(word string) bool {
		return strings.Contains(word, "=") || strings.HasPrefix(word, "+")
	})
	first := func(words []string) []string { return words[:min(1, len(words))] }
	switch {
	case shell.Listed("make just task rake gradle gradlew mvn mvnw sbt", name):
		return operands
	case shell.Listed("npm pnpm yarn bun deno composer turbo nx mise", name):
		if len(operands) > 0 && shell.Listed("run run-script task", operands[0]) {
			operands = operands[1:]
		}
		return first(operands)
	case shell.Listed("go cargo dotnet swift mix zig stack cabal bazel flutter dart rails ng next vite playwright", name):
		return first(operands)
	case strings.HasPrefix(name, "python"), shell.Listed("sh bash zsh node ruby php tsx", name):
		if opts.Has("-c") {
			return nil
		}
		if filepath.Base(opts.Operand(0)) == "manage.py" {
			operands = operands[1:]
		}
		return first(operands)
	case strings.Contains(c.Args[0], "/"):
		return c.Args[:1]
	}
	return nil
}

// Named returns the suite that a name suggests, or "". The name may be a
// check's, a task's or a script's, and its first telling word decides.
func Named(name string) Suite {
	name = strings.ToLower(filepath.Base(name))
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if stem, _, _ := strings.Cut(name, "."); stem == "check" {
		return Tests
	}
	for _, word := range words {
		switch {
		case shell.Listed("test tests runtests spec specs unit e2e integration", word):
			return Tests
		case shell.Listed("lint linter vet fmt format", word):
			return Lint
		case shell.Listed("typecheck types type", word):
			return Typecheck
		case shell.Listed("build compile assemble", word):
			return Build
		case toolSuite(word) != "":
			return toolSuite(word)
		}
	}
	return ""
}

// SuitesOf returns the suites that a shell line runs when started in dir.
func SuitesOf(command, dir string) []Suite {
	commands, _ := shell.Parse(command, dir) // what could be followed is enough
	return suitesOfAll(commands)
}

// suites returns those of the command at index i, and of any script it runs.
func (l line) suites(i int) []Suite {
	end := i + 1
	for end < len(l.commands) && l.commands[end].Script != "" {
		end++
	}
	return suitesOfAll(l.commands[i:end])
}

func suitesOfAll(commands []shell.Command) []Suite {
	var suites []Suite
	for _, c := range commands {
		suites = append(suites, Suites(c)...)
	}
	slices.Sort(suites)
	return slices.Compact(suites)
}
