package walk

import (
	"errors"
	"net/http"
	"slices"
	"sync"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/browse/browser"
)

// maxLoginForms is how many forms the account is tried in. More failures might lock it.
const maxLoginForms = 2

var (
	logsIn  = regexp.MustCompile(`(?i)\b(log|sign)[ _-]?in\b`)
	logsOut = regexp.MustCompile(`(?i)(log|sign)[ _-]?(out|off)`)
)

// A door is the way by which the walk has logged in.
type door struct {
	// trail ends with the login, and form is the name of its form. Neither changes while a tab is at work.
	trail []Step
	form  string

	entering sync.Mutex // one tab logs in at a time
	mu       sync.Mutex
	saved    *browser.Login // nil after the app has started anew
	shut     bool           // the account has been refused since
}

func (d *door) login() *browser.Login {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.saved
}

func (d *door) keep(login *browser.Login, shut bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.saved, d.shut = login, shut
}

func (d *door) isShut() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.shut
}

func (d *door) forget() { d.keep(nil, false) }

// shows reports whether a page has the door's form.
func (d *door) shows(page browser.Page) bool { return page.Login != nil && page.Login.Name == d.form }

func isMember(steps []Step) bool {
	return slices.ContainsFunc(steps, func(s Step) bool { return s.member || s.Action == "login" })
}

// letIn reports whether a login has worked.
func letIn(seen observation, form string) bool {
	asksAgain := seen.page.Login != nil && seen.page.Login.Name == form
	return !asksAgain && !seen.refused && !slices.ContainsFunc(seen.Symptoms, func(x browser.Symptom) bool {
		return x.URL != "" && x.Method != http.MethodGet
	})
}

// reenter logs in again, unless another tab has done so since a login went stale. It reports whether there is a new one.
func (d *driver) reenter(stale *browser.Login) bool {
	d.door.entering.Lock()
	defer d.door.entering.Unlock()
	if d.door.login() != stale || d.door.shut {
		return !d.door.shut
	}
	var login *browser.Login
	seen, err := d.follow(d.door.trail, manner{})
	if err == nil && letIn(seen, d.door.form) {
		login, err = d.tab.Login()
	}
	d.door.keep(login, login == nil || err != nil)
	return !d.door.shut
}

// errLoggedOut means that a page asks for the login that it has been given.
var errLoggedOut = errors.New("it asks for the login again")

// visit is examine for a route that may begin with the walk's login. If that has run out, it logs in and tries once more.
func (d *driver) visit(route []Step, how manner) (observation, error) {
	if !route[0].member {
		return d.examine(route, how)
	}
	for again := false; ; again = true {
		login := d.door.login()
		if login != nil {
			if seen, err := d.examine(route, how); !d.loggedOut(route[len(route)-1], seen, err) {
				return seen, err
			}
		}
		if again || !d.reenter(login) {
			return observation{}, errLoggedOut
		}
	}
}

// loggedOut reports whether a step has met the login's form, or a 401, where it should not have.
func (d *driver) loggedOut(last Step, seen observation, err error) bool {
	if errors.Is(err, browser.ErrNoControl) {
		seen.page, _ = d.describe() // a page that cannot tell has no form
	}
	entrance := Route(d.door.trail[len(d.door.trail)-1].Page)
	expected := logsOut.MatchString(last.Label+last.URL) || logsIn.MatchString(last.Label) ||
		entrance != "/" && (Route(last.URL) == entrance || Route(last.Page) == entrance)
	return !expected && !seen.Held && len(seen.Writes) == 0 && (d.door.shows(seen.page) || seen.Unauthorized)
}
