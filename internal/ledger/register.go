package ledger

import (
	"os"
	"path/filepath"
	"strings"

	"git-receipts/internal/files"
)

// register is a file, kept apart from the ledger, that lists the chains ever
// begun at the ledger's path. It tells a receipt whose ledger was replaced from
// one that was made with another ledger. The zero register lists nothing.
type register string

func registerFor(ledgerPath string) register {
	if !filepath.IsAbs(ledgerPath) {
		return "" // such a path names another file in each directory
	}
	return register(filepath.Join(files.DataDir(), "ledgers", digest([]byte(ledgerPath))))
}

// add is done where it can be: the ledger works without its register.
func (r register) add(chain string) {
	if r != "" {
		_ = files.Write(string(r), []byte(strings.Join(append(r.chains(), chain), "\n")+"\n"), private)
	}
}

func (r register) chains() []string {
	content, _ := os.ReadFile(string(r)) // there need not be one
	return strings.Fields(string(content))
}
