package extract

import "strings"

// isGitPlace reports whether a noun phrase names a branch or a remote.
func isGitPlace(p phrase) bool {
	return p.head().is(branch, forge, request) || p.last().is(remote) || branchIn(p) != ""
}

// branchIn returns the branch that a noun phrase names, if it may name one.
func branchIn(p phrase) string {
	if head := p.head(); head.exists() && !head.is(trunk) && !p.has(branch) {
		return ""
	}
	for i, t := range p {
		switch {
		case !isRefName(t.text), isRemoteName(t.text), t.is(hash, issue, number), t.is(filePath) && !p.has(branch):
		case t.is(code, quote, refName, trunk), (t.classes == nil || t.is(host)) && p.at(i-1).is(branch, remote):
			return t.text
		}
	}
	return ""
}

// isBranchLike reports whether p names a branch beyond doubt, unlike `config`,
// a folder or an image in a registry.
func isBranchLike(p phrase) bool {
	name := branchIn(p)
	host, _, hasPath := strings.Cut(name, "/")
	if hasPath && strings.Contains(host, ".") || strings.HasSuffix(name, "/") {
		return false
	}
	return vocab().listed(name).is(trunk) || strings.ContainsAny(name, "/-")
}

// mayBeHost reports whether a name could be an environment's or a machine's:
// live, prod-eu or app.example.com, but not fix/staging or release-1.2.
func mayBeHost(name string) bool {
	if strings.Contains(name, "/") {
		return false
	}
	for part := range strings.FieldsFuncSeq(name, separatesWords) {
		if vocab().listed(part).is(environment, host) {
			return true
		}
	}
	return vocab().listed(name).is(live, site, forge, foreign) || strings.Contains(name, ".") && !isVersion(name) || isIP(name)
}

func isRemoteName(name string) bool { return vocab().listed(name).is(remote) }

// splitRemote splits origin/main, but not fix/login.
func splitRemote(name string) (remoteName, branchName string) {
	if first, rest, ok := strings.Cut(name, "/"); ok && isRemoteName(first) {
		return first, rest
	}
	return "", name
}
