// Package walk explores a running web app in a browser, and finds what is broken in it.
package walk

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
)

// The severities of a finding.
const (
	Blocker = "blocker"
	Major   = "major"
	Minor   = "minor"
)

// The categories of a finding.
const (
	DeadButton    = "dead_button"
	ConsoleError  = "console_error"
	HTTPError     = "http_error"
	RequestFailed = "request_failed"
	BrokenAsset   = "broken_asset"
)

// The kinds of finding that their category does not tell apart.
const (
	NotFound = "not_found"
	BadValue = "bad_value"
	Covered  = "covered"
	LostSave = "lost_save"
	LostEdit = "lost_edit"
)

// A Walk is what one visit to an app has found.
type Walk struct {
	// Verdict is Sound, Partial or Broken, and Gaps says what kept the walk from seeing all. An old walk has neither.
	Verdict string `json:"verdict,omitempty"`
	Gaps    []Gap  `json:"gaps,omitempty"`

	ID      string    `json:"walk_id"`
	App     string    `json:"app_name"`
	URL     string    `json:"url"`
	Started time.Time `json:"started"`
	// Duration is in milliseconds.
	Duration int64     `json:"duration"`
	States   int       `json:"states"`
	Findings []Finding `json:"findings"`
	// Skipped holds what darn kept from doing, and Unvisited what it did not get to.
	Skipped   []Omission `json:"skipped"`
	Unvisited []Omission `json:"unvisited"`
	// Unconfirmed holds the messages of what did not happen again when it was replayed.
	Unconfirmed []string `json:"unconfirmed"`
	Map         []State  `json:"map"`
	// Tried holds the keys of the steps that were taken.
	Tried []string `json:"tried"`
	// Troubles holds, by those keys, what was wrong with a step or its page: fingerprints, and what darn held back.
	Troubles map[string][]string `json:"troubles,omitempty"`
	// Report is the path of the page that shows all this.
	Report string `json:"report,omitempty"`
}

// A State is a URL's pattern and the shape of its page.
type State struct {
	ID      string  `json:"state_id"`
	Parent  *string `json:"parent_state_id"`
	Pattern string  `json:"pattern"`
	Title   string  `json:"title"`
	// Via is the step that first led here.
	Via        Step   `json:"via"`
	Screenshot string `json:"screenshot,omitempty"`
}

// An Omission is a control or a request, and why it was left out.
type Omission struct {
	Selector string `json:"selector"`
	Reason   string `json:"reason"`
	Label    string `json:"label,omitempty"`
	URL      string `json:"url,omitempty"`
	// Page is where the control is.
	Page string `json:"page,omitempty"`
	Key  string `json:"key,omitempty"`
}

// Name returns what a person finds it by.
func (o Omission) Name() string {
	name := cmp.Or(strings.TrimSpace(o.Label+" "+o.URL), o.Selector)
	if o.URL == "" && o.Page != "" {
		name += " on " + o.Page
	}
	return name
}

// A Finding is one cause of trouble.
type Finding struct {
	ID string `json:"finding_id"`
	// Fingerprint is the same in each walk that finds this cause.
	Fingerprint string `json:"fingerprint"`
	// Formerly is the fingerprint that it has in the walks of earlier releases, if that is another.
	Formerly string `json:"former_fingerprint,omitempty"`
	Severity string `json:"severity"`
	Category string `json:"category"`
	Kind     string `json:"kind,omitempty"`
	Message  string `json:"message"`
	// URL is that of the page.
	URL        string  `json:"url"`
	Selector   *string `json:"selector"`
	Stack      *string `json:"stack"`
	NetworkURL *string `json:"network_url"`
	// State is the one in which it shows, and Parent the one before that.
	State  string  `json:"state_id"`
	Parent *string `json:"parent_state_id"`
	// Trail is the shortest way to it from Start, the address that is opened first. Both stay whole, to be replayed.
	Start       string `json:"start" redact:"-"`
	Trail       []Step `json:"trail" redact:"-"`
	Occurrences int    `json:"occurrences"`
	// Screenshot is the path of a JPEG, or "".
	Screenshot string `json:"screenshot"`
	// Frames holds the calls of the stack that are in the project's files.
	Frames []Frame `json:"frames,omitempty"`
	// Status is that of the request. Names holds the element's id, classes and data, and what its handler has made up.
	Status int      `json:"status,omitempty"`
	Names  []string `json:"names,omitempty"`
	// Text is what the page shows and should not, or has lost.
	Text string `json:"text,omitempty"`
	// Beside holds the troubles that were on its trail, and did not hide it.
	Beside []string `json:"beside,omitempty"`
	// Isolated is true if the app was, so that darn could write to it.
	Isolated bool `json:"isolated,omitempty"`
	// Test is the path of a test for Playwright that fails while it is there.
	Test string `json:"test,omitempty"`
}

// Is reports whether two findings have one cause.
func (f Finding) Is(other Finding) bool {
	return f.Fingerprint == other.Fingerprint || f.Formerly != "" && f.Formerly == other.Fingerprint ||
		other.Formerly != "" && other.Formerly == f.Fingerprint
}

// Steps returns all the steps that lead to a finding.
func (f Finding) Steps() []Step { return append([]Step{open(f.Start)}, f.Trail...) }

// TrailText returns the steps as one line.
func (f Finding) TrailText() string {
	var steps []string
	for _, step := range f.Steps() {
		steps = append(steps, step.String())
	}
	return strings.Join(steps, " → ")
}

// Describe returns a finding with its evidence, as text.
func (f Finding) Describe() string {
	text := fmt.Sprintf("%s %s: %s\nIn a browser: %s\n", f.Severity, f.Category, f.Message, f.TrailText())
	if f.Selector != nil {
		text += "Element: " + *f.Selector + "\n"
	}
	return text + *cmp.Or(f.Stack, new(""))
}

// A Frame is a place in a project. Column counts UTF-16 units.
type Frame struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Function string `json:"function,omitempty"`
}

// Empty returns a walk that has got nowhere, for these reasons.
func Empty(findings ...Finding) *Walk {
	return &Walk{
		Verdict: Broken,
		Started: time.Now().UTC().Truncate(time.Second), Findings: append([]Finding{}, findings...),
		Skipped: []Omission{}, Unvisited: []Omission{}, Unconfirmed: []string{}, Map: []State{}, Tried: []string{},
	}
}

// Serious reports whether a walk has a blocker or a major finding.
func (w *Walk) Serious() bool {
	return slices.ContainsFunc(w.Findings, func(f Finding) bool { return f.Severity != Minor })
}

func digest(parts ...string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
