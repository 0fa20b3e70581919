//go:build !libgit2

package git

// Libgit2Version returns the linked libgit2's version, or "" if there is none.
func Libgit2Version() string { return "" }

func openLibgit2(*Repo) (objects Objects, plain bool) { return nil, false }
