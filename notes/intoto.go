package notes

// Statement is an in-toto attestation with the test-result predicate.
type Statement struct {
	Type          string     `json:"_type"`
	Subject       []resource `json:"subject"`
	PredicateType string     `json:"predicateType"`
	Predicate     struct {
		Result        string     `json:"result"`
		Configuration []resource `json:"configuration"`
		PassedTests   []string   `json:"passedTests"`
		FailedTests   []string   `json:"failedTests"`
	} `json:"predicate"`
}

type resource struct {
	Name        string            `json:"name,omitempty"`
	Digest      map[string]string `json:"digest"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// InToto states what passes and failures say of a git tree. Each check is a
// test, and its definition is the configuration.
func InToto(tree string, records []*Receipt) Statement {
	s := Statement{
		Type:          "https://in-toto.io/Statement/v1",
		Subject:       []resource{{Name: "tree", Digest: map[string]string{"gitTree": tree}}},
		PredicateType: "https://in-toto.io/attestation/test-result/v0.1",
	}
	p := &s.Predicate
	p.Result, p.PassedTests, p.FailedTests = "PASSED", []string{}, []string{}
	for _, r := range records {
		if r.Outcome == Passed {
			p.PassedTests = append(p.PassedTests, r.Check)
		} else {
			p.Result, p.FailedTests = "FAILED", append(p.FailedTests, r.Check)
		}
		p.Configuration = append(p.Configuration, resource{
			Name: r.Check, Digest: map[string]string{"sha256": r.Definition},
			Annotations: map[string]string{"receipt": r.ID, "platform": r.Platform},
		})
	}
	return s
}
