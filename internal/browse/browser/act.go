package browser

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"
)

// maxSettle is how long a page may take to come to rest.
const maxSettle = 6 * time.Second

// ErrNoControl means that the page lacks a control, or that something covers it.
var ErrNoControl = errors.New("the element is missing or covered")

// An Outcome is what came of loading a page or using a control.
type Outcome struct {
	Symptoms []Symptom
	Blocked  []Blocked
	// Loaded is true if a new page was. Effect is true if anything happened at all.
	Loaded, Effect bool
	// Filled is true if darn made up the values of fields.
	Filled bool
	// Dead is true for a button that does nothing. Strays holds the properties that its handler has made up on elements.
	Dead   bool
	Strays []string
	// Opened holds the addresses that the page wanted new windows for.
	Opened []string
}

// A Page is what the tab shows.
type Page struct {
	URL, Title string
	Blank      bool
	// Shape is the same for two pages that differ only in text, or in the lengths of their lists.
	Shape    string
	Controls []Control
}

// A Control is something that a person can use.
type Control struct {
	// Kind is "link", "click", "type" or "choose".
	Kind, Selector, Label string
	// Place is the same for the controls of a list's rows.
	Place string
	URL   string
	// Plain is true if no script listens for a click on it, and Shared if it is part of what every page has.
	Plain, Download, Shared bool
	// Names holds its id, classes and data.
	Names []string
}

// Describe describes the page.
func (t *Tab) Describe() (p Page, err error) {
	err = t.ask(&p, "survey")
	return p, err
}

// Load forgets what earlier pages have stored, logs in, and goes to an address.
func (t *Tab) Load(address string) (Outcome, error) {
	origin := t.rules.Origin.Scheme + "://" + t.rules.Origin.Host
	// A new address that differs only after the # would not load the page again.
	here, err := t.evaluate("try { sessionStorage.clear() } catch {}; location.href.split('#')[0]")
	if err == nil && strings.HasPrefix(address, here+"#") {
		err = t.call("Page.navigate", object{"url": "about:blank"}, nil)
	}
	if errors.Is(err, ErrUnresponsive) {
		return Outcome{}, err
	}
	err = t.call("Storage.clearDataForOrigin", object{"origin": origin, "storageTypes": "cookies,local_storage,indexeddb"}, nil)
	if cookies := t.rules.Login.cookies(t.rules.Origin); err == nil && cookies != nil {
		err = t.call("Network.setCookies", object{"cookies": cookies}, nil)
	}
	if t.log.take(); err == nil {
		err = t.call("Page.navigate", object{"url": address}, nil)
	}
	if err != nil {
		return Outcome{}, err
	}
	return t.outcome()
}

// Use uses a control as a person would, after filling in the fields that belong to it.
func (t *Tab) Use(kind, selector string) (Outcome, error) {
	var prepared *struct{ Filled, Moved bool }
	t.log.take()
	err := t.ask(&prepared, "prepare", selector)
	if err != nil || prepared == nil {
		return Outcome{}, missing(err)
	}
	var before Outcome
	if prepared.Filled || prepared.Moved {
		if before, err = t.outcome(); err != nil {
			return Outcome{}, err
		}
	}
	var left struct {
		Done   bool
		Point  *struct{ X, Y float64 }
		Strays []string
	}
	if err := t.ask(&left, "use", selector, kind); err != nil || !left.Done {
		return Outcome{}, missing(err)
	}
	switch {
	case left.Point != nil:
		for _, step := range []string{"mousePressed", "mouseReleased"} {
			err = cmp.Or(err, t.call("Input.dispatchMouseEvent", object{
				"type": step, "x": left.Point.X, "y": left.Point.Y, "button": "left", "clickCount": 1,
			}, nil))
		}
	case kind == "type":
		for _, step := range []string{"keyDown", "keyUp"} {
			err = cmp.Or(err, t.call("Input.dispatchKeyEvent", object{
				"type": step, "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13, "text": "\r",
			}, nil))
		}
	}
	if err != nil {
		return Outcome{}, err
	}
	o, err := t.outcome()
	if err == nil && !o.Effect && len(o.Symptoms) == 0 {
		err = t.ask(&o, "judge", selector, append([]string{}, left.Strays...))
	}
	if o.Filled = prepared.Filled; o.Filled {
		o.Symptoms, o.Blocked = append(before.Symptoms, o.Symptoms...), append(before.Blocked, o.Blocked...)
	}
	return o, err
}

func missing(err error) error {
	if errors.Is(err, ErrUnresponsive) {
		return err
	}
	return ErrNoControl
}

// outcome waits until no request, timer or change of the DOM is under way, and returns what has happened.
func (t *Tab) outcome() (Outcome, error) {
	for until := time.Now().Add(maxSettle); ; {
		_, before := t.log.busy(false)
		// A page that is replaced meanwhile cannot answer.
		err := t.ask(new(any), "settle", time.Until(until).Milliseconds())
		if errors.Is(err, ErrUnresponsive) || t.ctx.Err() != nil {
			return Outcome{}, err
		}
		late := time.Now().After(until)
		if busy, after := t.log.busy(late); late || !busy && before == after && (err == nil || t.lacksScript()) {
			break
		}
	}
	var drained struct {
		Effects int
		Failed  []struct {
			URL, Selector string
			Image         bool
		}
		Held, Opened []string
	}
	_ = t.ask(&drained, "drain") // a page of the browser's own has nothing to say
	for _, address := range drained.Held {
		t.log.block(Blocked{Method: "SEND", URL: address, Reason: changes, Needed: true})
	}
	o := t.log.take()
	o.Effect, o.Opened = o.Effect || drained.Effects > 0, drained.Opened
	for _, failed := range drained.Failed {
		if i := slices.IndexFunc(o.Symptoms, func(s Symptom) bool { return s.URL == failed.URL }); i >= 0 {
			o.Symptoms[i].Selector = cmp.Or(o.Symptoms[i].Selector, failed.Selector)
		} else if failed.Image && t.log.arrived(failed.URL) {
			o.Symptoms = append(o.Symptoms, Symptom{
				URL: failed.URL, Method: "GET", Kind: "Image", Status: 200,
				Message: "is no image that the browser can show", Selector: failed.Selector,
			})
		}
	}
	return o, nil
}

// lacksScript reports whether the page is one in which page.js does not run.
func (t *Tab) lacksScript() bool {
	kind, _ := t.evaluate("typeof darnPage") // a page on its way has no answer yet
	return kind == "undefined"
}
