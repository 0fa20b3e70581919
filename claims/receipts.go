package claims

import "git-receipts/claims/internal/session"

type receipts struct{}

func readReceipts(string) (receipts, error) { return receipts{}, nil }

func (r *repo) byReceipts(session.Suite) (finding, bool) { return finding{}, false }
