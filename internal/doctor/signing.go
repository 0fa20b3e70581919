package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"git-receipts/internal/config"
	"git-receipts/internal/files"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/notes"
)

const (
	trustFix     = "git receipts trust"
	signPatience = 5 * time.Second
)

// signing signs a record that is never stored, and asks whether it would count.
func (e *exam) signing(ctx context.Context) {
	file, err := e.project.Config()
	if err != nil {
		return // the config part has said so
	} else if file.Signers == "" {
		e.add(OK, "no signers file: whoever may push receipts is believed", "")
		return
	}
	signers, key, err := e.signersAndKey(file.Signers)
	if err != nil {
		e.report(Problem, err, trustFix+" --key FILE")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, signPatience)
	defer cancel()
	key.Unattended = true
	trial := notes.Receipt{Tree: e.repo.Format.Hash(git.Object{Kind: git.KindTree})}
	if err = trial.Seal(); err == nil {
		err = key.Sign(ctx, &trial)
	}
	if err != nil {
		e.add(Note, "your key does not sign unattended, as agents' runs need: "+err.Error(), "load it with ssh-add")
		return
	}
	switch objection, err := signers.Objection(&trial); {
	case err != nil:
		e.report(Problem, err, "")
	case objection != "":
		e.add(Problem, "a receipt of yours "+objection, "correct its line, or set a new key and run: "+trustFix)
	default:
		e.add(OK, file.Signers+" vouches for your key, "+trial.Signer(), "")
	}
}

func (e *exam) signersAndKey(name string) (*notes.Signers, *notes.Key, error) {
	data, err := files.Read(filepath.Join(e.repo.Root, name), config.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, hint.With(fmt.Errorf("the signers file %s is missing", name), trustFix)
	} else if err != nil {
		return nil, nil, err
	}
	signers, err := notes.ParseSigners(name, data)
	if err != nil {
		return nil, nil, err
	}
	key, err := notes.SigningKey(e.repo)
	if err != nil {
		return nil, nil, err
	}
	public, err := key.Public()
	if listed, _ := signers.Lists(public); err == nil && !listed && !bytes.Contains(data, []byte("cert-authority")) {
		err = hint.With(fmt.Errorf("your key is not in %s, so your receipts count only in this clone", name), trustFix)
	}
	return signers, key, err
}
