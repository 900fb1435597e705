// Package correction reads what a user says was wrong with a run, with no model, and holds later patches to it.
package correction

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
)

// The kinds of correction.
const (
	File       = "FILE_MISMATCH"
	Approach   = "APPROACH_CHANGE"
	Assumption = "ASSUMPTION_ERROR"
	Generic    = "GENERIC_CORRECTION"
)

// A Correction is stored with its run, as JSON.
type Correction struct {
	Type string `json:"type"`
	Text string `json:"text"`
	// Right holds the files in which the cause lies, and Wrong those that must stay as they are.
	Right []string `json:"right,omitempty"`
	Wrong []string `json:"wrong,omitempty"`
	// Inferred is true if the user has not named the wrong files. They are then wrong only for Failures.
	Inferred bool `json:"inferred,omitempty"`
	// Use is the approach to take, or what holds. Not is the approach to leave.
	Use string `json:"use,omitempty"`
	Not string `json:"not,omitempty"`
	// Failures holds the keys of the failures that it is about. Without any, it is about all.
	Failures []string `json:"failures,omitempty"`
	// Refused holds the marks of the patches that were mistaken.
	Refused []string `json:"refused,omitempty"`
	// Run is the one that was corrected, and Actions what was done about it.
	Run       string   `json:"run,omitempty"`
	Actions   []string `json:"actions,omitempty"`
	Questions []string `json:"-"`
}

// Key stands for a failure from run to run, and repeats nothing that the command printed.
func Key(d diag.Diagnostic) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(d.Identity()))) }

// Blames reports whether a patch to some files is a mistake.
func (c Correction) Blames(files []string) bool {
	among := func(named []string) bool {
		return slices.ContainsFunc(files, func(file string) bool { return slices.Contains(named, file) })
	}
	return among(c.Wrong) || len(c.Wrong) == 0 && !among(c.Right)
}

// Mistaken returns the test for which of a run's patches are mistakes, given the files of each. To say where
// the cause lies is to say that something is wrong: if the files blame no patch, it is what the patches do.
func (c Correction) Mistaken(patches [][]string) func(files []string) bool {
	if len(c.Right) > 0 && !slices.ContainsFunc(patches, c.Blames) {
		return func([]string) bool { return true }
	}
	return c.Blames
}

// Intents says what a run that edited some files was about, and what it is about now.
func (c Correction) Intents(files []string) (was, now string) {
	if was = "Modify " + strings.Join(files, ", "); len(files) == 0 {
		was = "Repair the command"
	}
	switch {
	case len(c.Right) > 0 && slices.ContainsFunc(files, func(file string) bool { return slices.Contains(c.Right, file) }):
		return was, "Modify " + strings.Join(c.Right, ", ") + " in another way"
	case len(c.Right) > 0:
		return was, "Modify " + strings.Join(c.Right, ", ")
	case c.Type == File:
		return was, "Leave " + strings.Join(c.Wrong, ", ") + " alone"
	case c.Type == Assumption:
		return was, "Take it that " + c.Use
	case c.Not == "":
		return was, "Use " + c.Use
	}
	return was + " with " + c.Not, "Use " + cmp.Or(c.Use, "something other than "+c.Not)
}

// Mark is the same for two patches that write the same, wherever the lines have moved.
func Mark(changes []patch.Change) string {
	hash := sha256.New()
	for _, c := range changes {
		for _, e := range c.Edits() {
			fmt.Fprintf(hash, "%q %q %q\n", c.File, strings.Fields(string(c.Old[e.Start:e.End])), strings.Fields(e.Text))
		}
	}
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}

// A List is a run's corrections, the oldest first.
type List []Correction

// ObjectToFiles says why a patch for a failure may not be one to these files, or returns "".
// Of the corrections that name a right file, the last counts.
func (l List) ObjectToFiles(failure string, files []string) string {
	var right []string
	for _, c := range slices.Backward(l) {
		for _, file := range files {
			if slices.Contains(c.Wrong, file) && !slices.Contains(right, file) && (c.concerns(failure) || !c.Inferred) {
				return "You have said that " + file + " is the wrong file."
			}
		}
		if right == nil && len(c.Right) > 0 && c.concerns(failure) {
			if right = c.Right; !slices.ContainsFunc(files, func(file string) bool { return slices.Contains(right, file) }) {
				return "You have said that the cause is in " + strings.Join(right, " or ") + "."
			}
		}
	}
	return ""
}

func (c Correction) concerns(failure string) bool {
	return len(c.Failures) == 0 || slices.Contains(c.Failures, failure)
}

var code = regexp.MustCompile(`^[\w.$:?=!<>&|*/+-]+(\(\))?$`)

// Object says why a patch for a failure goes against a correction, or returns "".
func (l List) Object(failure string, changes []patch.Change) string {
	var files []string
	for _, change := range changes {
		files = append(files, change.File)
	}
	for _, c := range l {
		if slices.Contains(c.Refused, Mark(changes)) {
			return "You have corrected this very patch."
		}
		// Only what is written as code can be looked for in code.
		if code.MatchString(c.Not) && c.concerns(failure) {
			word := regexp.MustCompile(`(^|[^\w$])` + regexp.QuoteMeta(strings.TrimSuffix(c.Not, "()")) + `($|[^\w$])`)
			adds := func(f patch.Change) bool { return len(word.FindAll(f.New, -1)) > len(word.FindAll(f.Old, -1)) }
			if slices.ContainsFunc(changes, adds) {
				return "You have said not to use " + c.Not + "."
			}
		}
	}
	return l.ObjectToFiles(failure, files)
}

// Notes returns what a model is told.
func (l List) Notes() (notes []string) {
	for _, c := range l {
		note := "The user has corrected an earlier attempt, and you must follow this: " + c.Text
		if len(c.Wrong) > 0 {
			note += "\nDo not edit " + strings.Join(c.Wrong, ", ") + "."
		}
		notes = append(notes, note)
	}
	return notes
}
