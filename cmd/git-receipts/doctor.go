package main

import (
	"slices"

	"git-receipts/internal/doctor"
	"git-receipts/internal/text"
)

type doctorCmd struct{ jsonFlag }

func (*doctorCmd) Help() string {
	return "Proves that the gate fires by making a dry-run push into the repository itself. Exits 1 if it finds a problem."
}

func (c *doctorCmd) Run(app *app) error {
	project, err := app.Project()
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	findings, err := doctor.Examine(ctx, project, version)
	if err != nil {
		return err
	}
	healthy := !slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Level == doctor.Problem })
	if c.JSON {
		err = app.out.JSON(map[string]any{"ok": healthy, "findings": findings})
	} else {
		app.out.Findings(findings)
	}
	if err == nil && !healthy {
		return errNo
	}
	return err
}

// Findings writes doctor's report.
func (p *printer) Findings(findings []doctor.Finding) {
	paint := map[doctor.Level]func(string) string{doctor.OK: p.Green, doctor.Note: p.Yellow, doctor.Problem: p.Red}
	for _, f := range findings {
		p.Printf("%s %s %s\n", paint[f.Level](pad(string(f.Level), 8)), pad(f.Part, 9), text.Line(f.Message))
		if f.Fix != "" {
			p.Printf("%s %s\n", pad("", 18), p.Yellow("fix: ")+text.Line(f.Fix))
		}
	}
}
