package app

// A Verdict is the gate's judgement of a change. It is the document that
// "darn verify --json" prints.
type Verdict struct {
	// Verdict is "PASS" or "FAIL".
	Verdict string   `json:"verdict"`
	Reasons []Reason `json:"reasons"`
	// Notes lists what a reviewer should look at. They refuse nothing.
	Notes []Reason `json:"notes"`
	// Proof lists what was shown to hold with the change, a sentence each.
	Proof []string `json:"proof,omitempty"`
	// Inherited lists the failures that did not count, since the base revision has them too.
	Inherited []Note `json:"inherited,omitempty"`
	// EditTests is true if a test that failed at the base was allowed to get a new expectation.
	EditTests bool `json:"editTests,omitempty"`
	// Strength is set if it was asked for and the gate had passed the change.
	Strength *Strength `json:"strength,omitempty"`
}

// A Reason is why the gate refused a change, or a note of it.
type Reason struct {
	Code    string `json:"code"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Cure says what would pass, or for a note what to check.
	Cure string `json:"cure,omitempty"`
}
