package walk

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/browse/browser"
)

// A driver takes steps in one tab. All that it tells has the account hidden.
type driver struct {
	*Session
	tab *browser.Tab
}

func (s *Session) newDriver() (*driver, error) {
	tab, err := s.browser.NewTab()
	return &driver{s, tab}, err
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
	// steps holds those that led here, as they were taken.
	steps []Step
	page  browser.Page
	// failed is true if there is no page of the app to go on from, and refused if the app did not take what darn sent.
	failed, refused bool
	hung            bool
	// before is what the page lacked before the step, and lacking what it lacks now.
	before, lacking missingResources
	withheld        []browser.Blocked
	// lost is a field whose value was saved and is gone, and undone one whose editor has closed and shows the old value.
	lost, undone *browser.Field
}

// A manner says how some steps are taken.
type manner struct {
	// lacking is what the page lacks, if the first step is taken on it.
	lacking missingResources
	// hold keeps writes back, and ends the steps at the first.
	hold bool
	// last is called before the last step, and arrived after it. Either may be nil.
	last    func()
	arrived func(browser.Page)
}

// follow takes some steps, and tells what came of the last.
func (d *driver) follow(steps []Step, how manner) (seen observation, err error) {
	seen.lacking = how.lacking
	for i, step := range steps {
		if i == len(steps)-1 && how.last != nil {
			how.last()
		}
		seen = observation{before: seen.lacking, steps: seen.steps}
		seen.Outcome, err = d.take(step, i == 0, how.hold)
		seen.Outcome = redact.Each(seen.Outcome, d.hide)
		if seen.steps = append(seen.steps, step.taken(seen.Outcome)); len(seen.Writes) > 0 || isGrave(step) {
			d.dirty.Store(true)
		}
		switch {
		case errors.Is(err, browser.ErrUnresponsive):
			return d.restart(seen.steps, i == len(steps)-1)
		case seen.Held:
			return seen, nil
		case errors.Is(err, browser.ErrNoControl) && i == len(steps)-1 && len(seen.Typing) > 0: // typing has broken the page
		case err != nil:
			return seen, cmp.Or(d.ctx.Err(), err)
		}
		d.assess(&seen)
	}
	seen.page, err = d.describe()
	if errors.Is(err, browser.ErrUnresponsive) {
		return d.restart(seen.steps, true)
	}
	u, _ := url.Parse(seen.page.URL)
	if seen.failed = seen.failed || err != nil || u == nil || !d.Rules.Own(u); !seen.failed && how.arrived != nil {
		how.arrived(seen.page)
	}
	return seen, d.ctx.Err()
}

func (d *driver) describe() (browser.Page, error) {
	page, err := d.tab.Describe()
	return redact.Each(page, d.hide), err
}

// take takes one step. The first of some that opens an address begins with no cookies but a login's.
func (d *driver) take(step Step, first, hold bool) (browser.Outcome, error) {
	show := d.Rules.Account.Show
	switch {
	case step.Action == "goto" && step.member:
		return d.tab.Load(d.absolute(show(step.URL)), d.door.login())
	case step.Action == "goto" && first:
		return d.tab.Load(d.absolute(show(step.URL)), d.Rules.Login)
	case step.Action == "goto":
		return d.tab.Reload(d.absolute(show(step.URL)))
	case step.Action == "login":
		page, err := d.tab.Describe()
		if err != nil || page.Login == nil || d.Rules.Account.User == "" {
			return browser.Outcome{}, browser.ErrNoControl
		}
		return d.tab.LogIn(*page.Login)
	}
	return d.tab.Use(browser.Action{
		Kind: step.Action, Selector: show(step.Selector), Label: show(step.Label), Hover: show(step.Hover), Values: step.Values,
		Overwrite: d.harmless(), Hold: hold, Apart: isGrave(step),
	})
}

// harmless reports whether odd values can be typed, and good ones overwritten, without that lasting.
func (s *Session) harmless() bool {
	return s.Rules.Disposable || !s.Rules.Writes && len(s.Rules.Allowed) == 0
}

func isGrave(step Step) bool {
	return step.Action != "goto" && browser.Destructive(step.Label)
}

// examine is follow, and then looks more closely at a button that has done nothing, or at a save.
func (d *driver) examine(steps []Step, how manner) (observation, error) {
	seen, err := d.follow(steps, how)
	if err == nil && !seen.Held {
		d.lookCloser(steps, &seen, how.hold)
	}
	return seen, cmp.Or(err, d.ctx.Err())
}

func (d *driver) lookCloser(route []Step, seen *observation, hold bool) {
	if seen.failed || len(seen.Typing) > 0 || slices.ContainsFunc(seen.Symptoms, seen.mayHideData) || route[len(route)-1].Values != "" {
		return
	}
	if seen.Quiet && seen.Cover == nil && seen.before == (missingResources{}) {
		seen.Dead = d.neverActs(route, hold)
	} else if len(seen.withheld) == 0 || !seen.lacking.blocked || seen.Loaded {
		d.judgeSave(seen)
	}
}

// neverActs reports whether the handler of a route's last button runs to its end, takes no way out,
// and still changes nothing, not even after the buttons around it have been used.
func (d *driver) neverActs(route []Step, hold bool) bool {
	// A button that has led here has done its work, and may have none left.
	last := route[len(route)-1]
	if slices.ContainsFunc(route[:len(route)-1], func(s Step) bool { return s.Selector == last.Selector && s.Page == last.Page }) {
		return false
	}
	probe, err := d.newDriver()
	defer func() {
		if probe.tab != nil {
			probe.tab.Close()
		}
	}()
	if err != nil || probe.tab.Count() != nil {
		return false
	}
	seen, err := probe.follow(route, manner{hold: hold})
	if err != nil || seen.Effect || !seen.Unhindered {
		return false
	}
	for _, other := range seen.Neighbours {
		if (&Session{Rules: d.Rules.Careful()}).objection(other) != "" {
			continue
		}
		// If the other button takes this one away, that says nothing about it.
		again, err := probe.follow([]Step{{Action: other.Kind, Selector: other.Selector}, last}, manner{hold: true})
		if err != nil || again.Held && len(again.steps) == 1 {
			break
		} else if again.Effect {
			return false
		}
	}
	return true
}

// restart replaces a tab whose page hangs.
func (d *driver) restart(steps []Step, last bool) (observation, error) {
	tab, err := d.browser.NewTab()
	if err != nil {
		return observation{}, err
	}
	d.tab.Close()
	if d.tab = tab; !last {
		return observation{}, browser.ErrNoControl
	}
	hang := browser.Symptom{Uncaught: true, Message: "The page stops answering after: " + steps[len(steps)-1].Brief()}
	return observation{Outcome: browser.Outcome{Symptoms: []browser.Symptom{hang}, Effect: true}, steps: steps, failed: true,
		hung: true}, nil
}

// assess works out what a page lacks, and sets aside the failures that are not the app's.
func (d *driver) assess(seen *observation) {
	step := seen.steps[len(seen.steps)-1]
	ignored := func(x browser.Symptom) bool {
		why := d.ignoreReason(x, seen, step)
		// A picture or a style sheet that is missing may be so for a value, and does not say that the form was refused.
		if why != "" && (why != refuses || x.CarriesData() || x.Kind == "Script") {
			seen.withheld = append(seen.withheld, browser.Blocked{Method: x.Method, URL: x.URL, Reason: why})
			seen.lacking.blocked = seen.lacking.blocked || x.Kind == "Script" || x.Kind == "XHR" || x.Kind == "Fetch"
			seen.refused = seen.refused || why == refuses
		}
		return why != ""
	}
	// What went wrong while typing did so on the page as it was before.
	seen.lacking = seen.before
	seen.Typing = slices.DeleteFunc(seen.Typing, ignored)
	seen.Typing = causes(observation{Outcome: browser.Outcome{Symptoms: seen.Typing}, before: seen.lacking, lacking: seen.lacking})
	if seen.Loaded || step.Action == "goto" {
		seen.before = missingResources{}
	}
	seen.lacking, seen.withheld = seen.before, append(seen.withheld, seen.Blocked...)
	seen.lacking.blocked = seen.lacking.blocked || slices.ContainsFunc(seen.Blocked, func(b browser.Blocked) bool { return b.Needed })
	seen.Symptoms = slices.DeleteFunc(seen.Symptoms, func(x browser.Symptom) bool {
		seen.failed = seen.failed || x.Main
		seen.lacking.script = seen.lacking.script || x.Kind == "Script"
		seen.lacking.crashed = seen.lacking.crashed || x.Uncaught && seen.Loaded
		return ignored(x)
	})
}

// Why a failed request is no finding.
const (
	needsLogin = "it needs a login"
	refuses    = "it refuses the values that darn made up"
)

// looksUp matches the buttons of forms that ask for a record, which a made-up value does not name.
var looksUp = regexp.MustCompile(`(?i)\b((log|sign) ?in|reset|forgot|recover|redeem|apply|find|look|search|track|verify|check|invite|join)`)

// ignoreReason says why a request's failure is no fault of the app, or returns "".
func (d *driver) ignoreReason(x browser.Symptom, seen *observation, step Step) string {
	u, err := url.Parse(x.URL)
	if x.URL == "" || err != nil || x.Main && step.Action == "goto" && step.Key == d.front {
		return ""
	}
	sent, saved := x.Method != http.MethodGet, d.Rules.Login != nil || len(d.Rules.Headers) > 0
	switch {
	case x.Status == 0 && !d.Rules.Local(u) && strings.HasPrefix(x.Message, "net::"):
		return "it cannot be reached from here"
	case x.Status == 429:
		return "it asks darn to slow down"
	case x.Status/100 != 4:
	case seen.Filled && (step.Values != "" || x.Status == 401 || x.Status == 403 && step.Action == "login"),
		(seen.Filled || sent) && slices.Contains([]int{400, 409, 413, 422}, x.Status),
		seen.Filled && x.Status == 404 && (x.JSON && looksUp.MatchString(step.Label) || holdsValue(x.URL, seen.Fields)):
		return refuses
	// A member may lack the right to see a page, but not to send a form that the app has offered.
	case (x.Status == 401 || x.Status == 403) && !saved && (!sent || !isMember(seen.steps)):
		return needsLogin
	}
	return ""
}

// holdsValue reports whether an address has something in it that was typed.
func holdsValue(address string, fields []browser.Field) bool {
	plain, _ := url.QueryUnescape(relative(address)) // what is not escaped well has none
	parts := strings.FieldsFunc(strings.ToLower(plain), func(r rune) bool { return strings.ContainsRune("/?=&#", r) })
	return slices.ContainsFunc(fields, func(f browser.Field) bool {
		return slices.Contains(parts, strings.ToLower(f.Value)) || f.Mark != "" && strings.Contains(plain, f.Mark)
	})
}

// objection says why a control is not used, or returns "".
func (s *Session) objection(c browser.Control) string {
	u, err := url.Parse(c.URL)
	switch {
	case c.Kind == "link" && (err != nil || !s.Rules.Own(u)):
		return browser.Leaves
	case c.Download:
		return "it downloads a file"
	case destructive(c) && !s.Rules.Disposable:
		return browser.Harms
	case c.Kind == "link":
		return s.Rules.Objection(http.MethodGet, u, "Document")
	}
	return ""
}

func destructive(c browser.Control) bool {
	return browser.Destructive(c.Label) || c.Kind != "link" && slices.ContainsFunc(c.Names, browser.Destructive)
}
