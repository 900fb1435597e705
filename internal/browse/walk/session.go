package walk

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/browse/browser"
)

// A Session is a browser and the app that it may visit.
type Session struct {
	Browser string // the program
	Rules   browser.Rules
	// Project holds the app's files. It may be nil.
	Project *source.Project
	// Screenshots is the folder for screenshots, or "" for none.
	Screenshots string
	Notify      func(message string)

	front   string // the key of the start page
	ctx     context.Context
	tab     *browser.Tab
	scripts map[string]*script
}

// Open starts the browser. The caller must close the session.
func (s *Session) Open(ctx context.Context) (err error) {
	s.ctx, s.scripts, s.front = ctx, map[string]*script{}, open(Relative(s.Rules.Origin)).Key
	s.tab, err = browser.Open(ctx, s.Browser, s.Rules)
	return err
}

// Close ends the browser.
func (s *Session) Close() {
	if s.tab != nil {
		s.tab.Close()
	}
}

// missingResources is what a page has lacked since it was loaded.
type missingResources struct {
	blocked bool // something that darn held back
	script  bool // a script that did not load
	crashed bool // the rest of a script that threw while the page loaded
}

// An observation is what came of a step.
type observation struct {
	browser.Outcome
	page browser.Page
	// failed is true if there is no page of the app to go on from.
	failed bool
	// before is what the page lacked before the step, and lacking what it lacks now.
	before, lacking missingResources
	withheld        []browser.Blocked
}

// follow takes some steps, and tells what came of the last.
func (s *Session) follow(steps []Step, lacking missingResources) (seen observation, err error) {
	seen.lacking = lacking
	for i, step := range steps {
		seen = observation{before: seen.lacking}
		if step.Action == "goto" {
			seen.Outcome, err = s.tab.Load(s.absolute(step.URL))
		} else {
			seen.Outcome, err = s.tab.Use(step.Action, step.Selector)
		}
		if errors.Is(err, browser.ErrUnresponsive) {
			return s.restart(step, i == len(steps)-1)
		} else if err != nil {
			return seen, cmp.Or(s.ctx.Err(), err)
		}
		s.assess(&seen, step)
	}
	seen.page, err = s.tab.Describe()
	if errors.Is(err, browser.ErrUnresponsive) {
		return s.restart(steps[len(steps)-1], true)
	}
	u, _ := url.Parse(seen.page.URL)
	seen.failed = seen.failed || err != nil || u == nil || !s.Rules.Own(u)
	return seen, s.ctx.Err()
}

// restart replaces a browser whose page hangs.
func (s *Session) restart(step Step, last bool) (observation, error) {
	s.Close()
	if err := s.Open(s.ctx); err != nil || !last {
		return observation{}, cmp.Or(err, browser.ErrNoControl)
	}
	hang := browser.Symptom{Uncaught: true, Message: "The page stops answering after: " + step.String()}
	return observation{Outcome: browser.Outcome{Symptoms: []browser.Symptom{hang}, Effect: true}, failed: true}, nil
}

// assess works out what a page lacks, and sets aside the failures that are not the app's.
func (s *Session) assess(seen *observation, step Step) {
	if seen.Loaded || step.Action == "goto" {
		seen.before = missingResources{}
	}
	seen.lacking, seen.withheld = seen.before, seen.Blocked
	seen.lacking.blocked = seen.lacking.blocked || slices.ContainsFunc(seen.Blocked, func(b browser.Blocked) bool { return b.Needed })
	seen.Symptoms = slices.DeleteFunc(seen.Symptoms, func(x browser.Symptom) bool {
		seen.failed = seen.failed || x.Main
		seen.lacking.script = seen.lacking.script || x.Kind == "Script"
		seen.lacking.crashed = seen.lacking.crashed || x.Uncaught && seen.Loaded
		why := s.ignoreReason(x, seen.Filled, step)
		if why != "" {
			seen.withheld = append(seen.withheld, browser.Blocked{Method: x.Method, URL: x.URL, Reason: why})
			seen.lacking.blocked = seen.lacking.blocked || x.Kind == "Script" || x.Kind == "XHR" || x.Kind == "Fetch"
		}
		return why != ""
	})
}

// ignoreReason says why a request's failure is no fault of the app, or returns "".
func (s *Session) ignoreReason(x browser.Symptom, filled bool, step Step) string {
	u, err := url.Parse(x.URL)
	switch {
	case x.URL == "" || err != nil || x.Main && step.Action == "goto" && step.Key == s.front:
	case x.Status == 0 && !s.Rules.Local(u) && strings.HasPrefix(x.Message, "net::"):
		return "it cannot be reached from here"
	case (x.Status == 401 || x.Status == 403) && s.Rules.Login == nil && len(s.Rules.Headers) == 0:
		return "it needs a login"
	case filled && slices.Contains([]int{400, 401, 409, 422}, x.Status):
		return "it refuses the values that darn made up"
	}
	return ""
}

func (s *Session) absolute(address string) string {
	return s.Rules.Origin.Scheme + "://" + s.Rules.Origin.Host + address
}

// screenshot saves a screenshot and returns its path, or "".
func (s *Session) screenshot(name, selector string) string {
	if s.Screenshots == "" {
		return ""
	}
	file, image := filepath.Join(s.Screenshots, name+".jpg"), s.tab.Screenshot(selector)
	if image == nil || os.WriteFile(file, image, 0o600) != nil {
		return ""
	}
	return file
}

// A Replay is what a finding's trail shows now.
type Replay struct {
	Findings []Finding
	// Broken says why the trail or its element is no longer as it must be, or is "".
	Broken string
}

// Has reports whether a finding has shown again.
func (r Replay) Has(f Finding) bool {
	return slices.ContainsFunc(r.Findings, func(other Finding) bool { return other.Fingerprint == f.Fingerprint })
}

// Replay follows a finding's trail from its start, using each control as it is now.
func (s *Session) Replay(f Finding) (Replay, error) {
	steps := f.Steps()
	seen, err := s.follow(steps, missingResources{})
	if errors.Is(err, browser.ErrNoControl) {
		return Replay{Broken: "An element of the trail is gone."}, nil
	} else if err != nil {
		return Replay{}, err
	}
	r, last := Replay{Findings: s.findings(steps, f.Names, seen)}, steps[len(steps)-1]
	switch {
	case len(r.Findings) > 0 && r.Has(f):
	case last.Action == "click" && !seen.Effect && len(seen.Symptoms) == 0:
		r.Broken = "The element now does nothing."
	case f.Selector != nil && *f.Selector != last.Selector && !s.tab.Has(*f.Selector):
		r.Broken = "The element is gone."
	}
	return r, nil
}
