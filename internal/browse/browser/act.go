package browser

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"
)

// maxSettle is how long a page may take to come to rest after it last got on, and maxLoad how long in all.
const maxSettle, maxLoad = 6 * time.Second, 30 * time.Second

// ErrNoControl means that the page lacks a control, or that something covers it.
var ErrNoControl = errors.New("the element is missing or covered")

// An Action is the use of a control.
type Action struct {
	Kind     string `json:"kind"`
	Selector string `json:"selector"`
	// Label finds the control if it has moved.
	Label string `json:"label"`
	Hover string `json:"-"`
	// Values is "" for plausible ones, "empty", "low" or "high", or one such as "option 2".
	Values string `json:"values"`
	// Overwrite lets it change the fields that are filled in already.
	Overwrite bool `json:"overwrite"`
	// Hold keeps back the writes that the rules allow, so that they can be sent at a better time.
	Hold bool `json:"-"`
	// Apart lets only scripts, styles and fonts be loaded from other origins.
	Apart bool `json:"-"`

	login bool
}

// A Field is one that was filled in.
type Field struct {
	// Kind is "type", "choose" or "check".
	Kind, Selector, Label, Value string
	// Old is what it had, and Mark the letters of the new value that no other text has, if there are any.
	Old, Mark string
}

// A Write is a request that may have changed the app's data.
type Write struct {
	Method string
	// Status is that of its first response, or 0.
	Status int
	// Page is true if it is a form's own, and no script's.
	Page bool
}

// An Outcome is what came of loading a page or using a control.
type Outcome struct {
	Symptoms []Symptom
	Blocked  []Blocked
	// Loaded is true if a new page was, and Fetched if a script asked for data. Effect is true if anything happened at all.
	Loaded, Fetched, Effect bool
	// Unauthorized is true if a request was answered with 401, and Alerted if the page opened one of the browser's dialogs.
	Unauthorized, Alerted bool
	// Opened holds the addresses that the page wanted new windows for, and Unrouted those for which its router has no page.
	Opened, Unrouted []string

	// Writes holds those that were sent. Stored is true if the page wrote to its local storage.
	Writes []*Write
	Stored bool
	// Held is true if a write was kept back for Action.Hold, and Grave if that reads as destructive or was confirmed.
	Held, Grave bool

	Form
	// Cover is what lies over the control for no reason, and has taken the click.
	Cover *struct {
		Selector string
		Fixed    bool
	}
	Verdict
}

// A Form is a page as it was when one of its controls was used.
type Form struct {
	// Page is its address, and Text what it showed.
	Page, Text, Headings string
	Fields               []Field
	// Filled is true if the control has fields, and Prefilled if one of those had a value.
	Filled, Prefilled bool
	// Choices has the names of the form's lists, boxes and dates.
	Choices string
	// Typing holds what went wrong while the fields were filled in.
	Typing []Symptom
}

// A Verdict is about a button that has had no effect.
type Verdict struct {
	// Dead is true if it never could have one. Strays holds the properties that its handler has made up on elements.
	Dead   bool
	Strays []string
	// Quiet is true if its look and its label give no reason for that. Neighbours holds the buttons that are nearest to it.
	Quiet      bool
	Neighbours []Control
	// Unhindered is true if the app's code ran, and left none of its branches out. Only a tab that counts can tell.
	Unhindered bool
}

// Load forgets what earlier pages have stored, takes on a login, which may be nil, and goes to an address.
func (t *Tab) Load(address string, login *Login) (Outcome, error) {
	if err := t.leave(address, "try { sessionStorage.clear() } catch {}"); err != nil {
		return Outcome{}, err
	}
	origin := t.rules().Origin
	err := t.call("Storage.clearDataForOrigin", object{
		"origin": origin.Scheme + "://" + origin.Host, "storageTypes": "cookies,local_storage,indexeddb",
	}, nil)
	defer t.taken()
	if err = cmp.Or(err, t.takeOn(login)); err != nil {
		return Outcome{}, err
	}
	return t.navigate(address)
}

// Reload goes to an address, and keeps what is stored.
func (t *Tab) Reload(address string) (Outcome, error) {
	if err := t.leave(address, ""); err != nil {
		return Outcome{}, err
	}
	return t.navigate(address)
}

// leave runs a last script in the page. A new address that differs only after the # would not load the page again.
func (t *Tab) leave(next, script string) error {
	here, err := t.evaluate(script + "; location.href.split('#')[0]")
	if err == nil && strings.HasPrefix(next, here+"#") {
		err = t.call("Page.navigate", object{"url": "about:blank"}, nil)
	}
	if errors.Is(err, ErrUnresponsive) {
		return err
	}
	return nil
}

func (t *Tab) navigate(address string) (Outcome, error) {
	t.log.take()
	if err := t.call("Page.navigate", object{"url": address}, nil); err != nil {
		return Outcome{}, err
	}
	return t.outcome()
}

type point struct{ X, Y float64 }

// Use uses a control as a person would, after filling in the fields that belong to it. If it fails with ErrNoControl, the
// outcome still tells what came of filling them in.
func (t *Tab) Use(a Action) (Outcome, error) {
	t.log.take()
	t.action.Store(&a)
	defer t.action.Store(nil)
	before, err := t.prepare(a)
	if err != nil {
		return Outcome{}, err
	}
	var left struct {
		Outcome
		Done   bool
		Point  *point
		Chosen *Field
	}
	t.ranUnhindered()
	if err := t.ask(&left, "use", a); err != nil || !left.Done {
		return before, missing(err)
	}
	if err := t.press(a.Kind, left.Point); err != nil {
		return Outcome{}, err
	}
	o, err := t.outcome()
	if err == nil && !o.Effect && len(o.Symptoms) == 0 {
		o.Cover, o.Unhindered = left.Cover, t.ranUnhindered()
		err = t.ask(&o.Verdict, "judge")
	}
	if o.Form, o.Text = before.Form, left.Text; left.Chosen != nil {
		o.Fields = append(o.Fields, *left.Chosen)
	}
	if before.Filled {
		o.Blocked, o.Writes = append(before.Blocked, o.Blocked...), append(before.Writes, o.Writes...)
	}
	o.Held = o.Held || before.Held
	return o, err
}

// prepare brings a control into sight, and fills in its fields.
func (t *Tab) prepare(a Action) (o Outcome, err error) {
	if a.Hover != "" {
		var over *point
		if err := t.ask(&over, "locate", a.Hover); err != nil || over == nil {
			return o, missing(err)
		}
		if err := t.call("Input.dispatchMouseEvent", object{"type": "mouseMoved", "x": over.X, "y": over.Y}, nil); err != nil {
			return o, err
		}
	}
	var prepared *struct {
		Form
		Moved bool
	}
	if err := t.ask(&prepared, "prepare", a); err != nil || prepared == nil {
		return o, missing(err)
	}
	if prepared.Filled || prepared.Moved || a.Hover != "" {
		o, err = t.outcome()
	}
	if o.Form = prepared.Form; o.Filled {
		o.Typing = o.Symptoms
	}
	o.Symptoms = nil
	return o, err
}

// press does what is left to the mouse or the keyboard.
func (t *Tab) press(kind string, at *point) (err error) {
	if kind == "type" {
		for _, step := range []string{"keyDown", "keyUp"} {
			err = cmp.Or(err, t.call("Input.dispatchKeyEvent", object{
				"type": step, "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13, "text": "\r",
			}, nil))
		}
	}
	for count := 1; at != nil && (count == 1 || count == 2 && kind == "double"); count++ {
		for _, step := range []string{"mousePressed", "mouseReleased"} {
			err = cmp.Or(err, t.call("Input.dispatchMouseEvent", object{
				"type": step, "x": at.X, "y": at.Y, "button": "left", "clickCount": count,
			}, nil))
		}
	}
	return err
}

func missing(err error) error {
	if errors.Is(err, ErrUnresponsive) {
		return err
	}
	return ErrNoControl
}

// settle waits until no request, timer or change of the DOM is under way.
func (t *Tab) settle() error {
	began := time.Now()
	deadline := func() time.Time {
		return began.Add(min(max(t.log.lastNews(t.rules()).Sub(began), 0)+maxSettle, maxLoad))
	}
	for {
		for busy, _ := t.log.busy(false); busy && t.ctx.Err() == nil && time.Now().Before(deadline()); busy, _ = t.log.busy(false) {
			time.Sleep(3 * time.Millisecond)
		}
		_, before := t.log.busy(false)
		// A page that is replaced meanwhile cannot answer.
		err := t.ask(new(any), "settle", time.Until(deadline()).Milliseconds())
		if errors.Is(err, ErrUnresponsive) || t.ctx.Err() != nil {
			return cmp.Or(t.ctx.Err(), err)
		}
		late := time.Now().After(deadline())
		if busy, after := t.log.busy(late); late || !busy && before == after && (err == nil || t.lacksScript()) {
			return nil
		}
	}
}

// outcome returns what has happened, once the page is at rest.
func (t *Tab) outcome() (Outcome, error) {
	if err := t.settle(); err != nil {
		return Outcome{}, err
	}
	var drained struct {
		Effects int
		Stored  bool
		Failed  []struct {
			URL, Selector string
			Image         bool
		}
		Held, Opened []string
	}
	_ = t.ask(&drained, "drain") // a page of the browser's own has nothing to say
	for _, address := range drained.Held {
		t.log.block(Blocked{Method: "SEND", URL: address, Reason: Changes, Needed: true})
	}
	o := t.log.take()
	t.quote(o.Symptoms)
	o.Effect, o.Opened, o.Stored = o.Effect || drained.Effects > 0, drained.Opened, drained.Stored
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
