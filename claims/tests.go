package claims

import "git-receipts/claims/internal/session"

// verifyTests judges "the tests pass". Where nothing shows that they do, the
// finding is left unproven, for which the stop hook asks for a run.
func (w *world) verifyTests() finding {
	return w.verifySuite(session.Tests)
}
