package walk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/internal/browse/browser"
)

// A Step is one thing that a person does.
type Step struct {
	// Action is "goto", "link", "click", "double", "type", "choose" or "login".
	Action   string `json:"action"`
	Selector string `json:"selector,omitempty"`
	Label    string `json:"label,omitempty"`
	// Page is where it is taken, and URL where it goes, both without the origin.
	Page string `json:"page,omitempty"`
	URL  string `json:"url,omitempty"`
	// Hover names what the pointer must be over first.
	Hover string `json:"hover,omitempty"`
	// Values says which are filled in: "" for plausible ones, "empty", "low", "high", or one such as "option 2".
	Values string  `json:"values,omitempty"`
	Fields []Field `json:"fields,omitempty"`
	// Press is the key that is pressed at the end.
	Press string `json:"press,omitempty"`
	// Writes is true if it has sent a request that changes data, and Shared if its control is part of what every page has.
	Writes bool `json:"writes,omitempty"`
	Shared bool `json:"shared,omitempty"`
	// Key is the same for the like step of another walk.
	Key string `json:"key"`

	// member is true for an address that is opened with the login that the walk has made.
	member bool
}

// A Field is one that a step fills in.
type Field struct {
	// Action is "type", "choose" or "check".
	Action   string `json:"action"`
	Selector string `json:"selector"`
	Label    string `json:"label,omitempty"`
	Value    string `json:"value"`
}

func open(address string) Step {
	return Step{Action: "goto", URL: address, Key: digest("link", Pattern(address))}
}

// taken returns the step with what has come out only as it was taken.
func (s Step) taken(o browser.Outcome) Step {
	if s.Writes = len(o.Writes) > 0; o.Page != "" {
		s.Page = relative(o.Page)
	}
	if s.Action != "login" {
		s.Fields = nil
	}
	for _, f := range o.Fields {
		s.Fields = append(s.Fields, Field{Action: f.Kind, Selector: f.Selector, Label: f.Label, Value: f.Value})
	}
	return s
}

func writes(steps []Step) bool {
	return slices.ContainsFunc(steps, func(s Step) bool { return s.Writes })
}

// named returns what a person knows an element by.
func named(label, selector string) string {
	if label == "" {
		return selector
	}
	return fmt.Sprintf("%q", label)
}

func (f Field) String() string {
	name, length := named(f.Label, f.Selector), utf8.RuneCountInString(f.Value)
	switch {
	case f.Action == "check":
		return "tick " + name
	case f.Action == "choose":
		return fmt.Sprintf("choose %q in %s", f.Value, name)
	case f.Value == "":
		return "leave " + name + " empty"
	case length > 60 && strings.HasSuffix(f.Value, "xx"):
		return fmt.Sprintf("type %q and x up to %d characters into %s", strings.TrimRight(f.Value, "x"), length, name)
	}
	return fmt.Sprintf("type %q into %s", f.Value, name)
}

// Brief returns the action and its control.
func (s Step) Brief() string {
	switch s.Action {
	case "goto":
		return "open " + s.URL
	case "login":
		return "log in"
	}
	verbs := map[string]string{"link": "follow", "double": "double-click", "type": "type into", "choose": "choose in"}
	return cmp.Or(verbs[s.Action], s.Action) + " " + named(s.Label, s.Selector)
}

// String returns all that a person needs to repeat the step.
func (s Step) String() string {
	var parts []string
	if s.Hover != "" {
		parts = append(parts, "point at "+s.Hover)
	}
	for _, f := range s.Fields {
		parts = append(parts, f.String())
	}
	switch {
	case s.Action == "login":
		parts = []string{"log in with $" + browser.UserVariable + " and $" + browser.PasswordVariable}
	case s.Press != "":
		parts = append(parts, "press "+s.Press+" in "+named(s.Label, s.Selector))
	case s.Action == "link" && s.URL != "":
		parts = append(parts, s.Brief()+" to "+s.URL)
	case s.Action != "choose" || len(s.Fields) == 0:
		parts = append(parts, s.Brief())
	}
	if s.Page == "" {
		return strings.Join(parts, ", ")
	}
	return "on " + s.Page + ", " + strings.Join(parts, ", ")
}
