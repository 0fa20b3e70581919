package claims

import (
	"git-receipts/claims/extract"
	"git-receipts/claims/internal/session"
)

// verifyCheck judges a claim that the build, the linter or the type check
// passes. It is like one about tests, but lack of proof sends no agent back.
func (w *world) verifyCheck(claim extract.Claim) finding {
	f := w.verifySuite(session.Suite(claim.Target))
	f.unproven = false
	return f
}
