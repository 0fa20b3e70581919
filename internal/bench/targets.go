package main

import (
	"fmt"
	"slices"
	"strings"
)

// target is a measure and its bound.
type target struct {
	name          string
	result, bound float64
	unit          string
	atLeast       bool
}

func (t target) cells() []string {
	relation, met := "at most", t.result <= t.bound
	if t.atLeast {
		relation, met = "at least", t.result >= t.bound
	}
	verdict := "met"
	if !met {
		verdict = "MISSED"
	}
	return []string{t.name, fmt.Sprintf("%.2f%s", t.result, t.unit), fmt.Sprintf("%s %g%s", relation, t.bound, t.unit), verdict}
}

// sameSpeed is the bound for "no slower", allowing for noise.
const sameSpeed = 1.1

func targets(t timings, worlds []*world) []target {
	big := worlds[large]
	ratio := func(name string, a, b, bound float64) target {
		return target{name: name, result: a / b, bound: bound, unit: "x"}
	}
	all := jobs("empty")
	stop := all[slices.IndexFunc(all, func(j job) bool { return j.name == claimsStop })]
	worlds[small].run("git receipts check --local --name loud 'yes | head -c 1000000000'")
	defer worlds[small].run("git receipts check --local --name loud --remove")
	loud := job{args: strings.Fields("git-receipts run --force loud")}
	return []target{
		ratio("verify / git rev-parse HEAD", t["verify"][small], t[revParse][small], 5),
		ratio("verify, large / small", t["verify"][large], t["verify"][small], 1.3),
		ratio("run with nothing to do / git rev-parse HEAD", t[idleRun][small], t[revParse][small], 10),
		ratio("tree / git status, large", t["tree"][large], t[gitStatus][large], 1.1),
		ratio("tree / git status, large, with edits", t[dirtyTree][large], t[dirtyGit][large], 1.1),
		{fmt.Sprintf("git notes show for each / verify, %d commits", big.size/100), t[notesShow][large] * float64(big.size/100) / t[verifyAll][large], 20, "x", true},
		ratio(pathsMost+" / git ls-tree -r, large", t[pathsMost][large], t[lsTree][large], 1.5),
		ratio(pathsGlob+" / git ls-tree -r, large", t[pathsGlob][large], t[lsTree][large], 1.5),
		ratio("ordinary tool call / empty Go program", t[toolCall][small], t[emptyGo][small], 3.5),
		ratio("ordinary tool call, large / small ledger", t[toolCall][large], t[toolCall][small], sameSpeed),
		ratio("stop with no claim / empty Go program, large", t[quietStop][large], t[emptyGo][large], 5),
		ratio("stop with claims, large / a tenth of it", t[claimsStop][large], t[claimsStop][medium], 10*sameSpeed),
		{name: "memory of a stop with claims, large", result: stop.peakMB(big), bound: 64, unit: " MB"},
		{name: "memory of a check that prints 1 GB", result: loud.peakMB(worlds[small]), bound: 50, unit: " MB"},
	}
}
