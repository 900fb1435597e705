package walk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/browse/browser"
)

const (
	// perPattern is how many addresses of one pattern are visited, and perPlace how many controls of one list are used.
	perPattern, perPlace = 3, 12
	// manySiblings is the number of pages in a folder from which they count as one pattern, and enoughAlike
	// how many of them in a row must show nothing new before the rest are left.
	manySiblings, enoughAlike = 20, 5
	// maxScreenshots is how many states get a screenshot.
	maxScreenshots = 20
	maxFindings    = 200
	maxOmitted     = 1000
)

// Limits bound a walk.
type Limits struct {
	States, Depth int
	Time          time.Duration
}

// A move is a step that is still to be taken.
type move struct {
	browser.Control
	from *State
	// trail leads from a start address up to and including the step. route is a quicker way to the same.
	trail, route []Step
	// lacking is true if the page lacks something that it needs, so that what fails on it proves nothing.
	lacking missingResources
	// early is what came of the step, if it has been taken ahead of its turn.
	early *observation
}

func (m move) step() Step { return m.trail[len(m.trail)-1] }

type explorer struct {
	*Session
	Walk
	limits   Limits
	queue    []move
	states   map[string]*State
	offered  map[string]bool // the addresses and controls that have been queued or left out
	count    map[string]int  // of the addresses of each pattern or family, and of the controls in each place
	alike    map[string]int  // how many pages of a family in a row have shown nothing new
	omitted  map[Omission]bool
	at       []Step // the route to where the tab stands, if nothing has been done there
	pictured int
}

// Explore visits the states that can be reached from some addresses, the nearest first. It fails only if the browser does, or ctx ends.
func (s *Session) Explore(ctx context.Context, starts []string, limits Limits) (*Walk, error) {
	e := &explorer{
		Session: s, limits: limits, states: map[string]*State{}, offered: map[string]bool{}, count: map[string]int{},
		alike: map[string]int{}, omitted: map[Omission]bool{},
	}
	began := time.Now()
	e.Walk = *Empty()
	for _, start := range starts {
		e.offered[start], e.queue = true, append(e.queue, move{trail: []Step{open(start)}, route: []Step{open(start)}})
	}
	for len(e.queue) > 0 {
		m := e.queue[0]
		e.queue = e.queue[1:]
		if why := e.limitReached(m, time.Since(began)); why != "" {
			e.omit(&e.Unvisited, m, why)
		} else if err := e.take(m); err != nil {
			return nil, errors.Join(ctx.Err(), err)
		}
	}
	if err := e.confirm(); err != nil {
		return nil, errors.Join(ctx.Err(), err)
	}
	slices.Sort(e.Tried)
	e.Tried, e.States, e.Duration = slices.Compact(e.Tried), len(e.Map), time.Since(began).Milliseconds()
	return &e.Walk, ctx.Err()
}

// limitReached says which limit keeps a move from being made, or returns "".
func (e *explorer) limitReached(m move, spent time.Duration) string {
	switch {
	case len(e.Map) >= e.limits.States:
		return fmt.Sprintf("the limit of %d states was reached", e.limits.States)
	case len(m.trail)-1 > e.limits.Depth:
		return fmt.Sprintf("it is more than %d steps deep", e.limits.Depth)
	case spent > e.limits.Time:
		return fmt.Sprintf("the limit of %s was reached", e.limits.Time)
	case m.Kind == "link" && e.alike[e.pattern(m.step().URL)] >= enoughAlike:
		return "its siblings all look alike"
	}
	return ""
}

func (e *explorer) omit(list *[]Omission, m move, why string) {
	step := m.step()
	o := Omission{Selector: step.Selector, Label: step.Label, URL: step.URL, Key: step.Key, Reason: why}
	if same := (Omission{Key: o.Key, Reason: why}); !e.omitted[same] && len(*list) < maxOmitted {
		e.omitted[same], *list = true, append(*list, o)
	}
}

// take makes a move, notes what went wrong, and queues what can be done next.
func (e *explorer) take(m move) error {
	e.Notify(fmt.Sprintf("%d states, %d findings, %d steps to go: %s", len(e.Map), len(e.Findings), len(e.queue), m.step()))
	seen, err := e.observe(m)
	if errors.Is(err, browser.ErrNoControl) {
		e.omit(&e.Unvisited, m, err.Error())
		return nil
	} else if err != nil {
		return err
	}
	e.Tried = append(e.Tried, m.step().Key)
	for _, b := range seen.withheld {
		request := move{
			trail: []Step{
				{
					Selector: m.Selector, Label: strings.TrimSpace(m.Label + " " + b.Method),
					URL: strings.TrimPrefix(b.URL, e.absolute("")), Key: digest(b.Method, Pattern(b.URL)),
				},
			},
		}
		e.omit(&e.Skipped, request, b.Reason)
	}
	state, queued := m.from, len(e.queue)
	// What follows a request that was held is no state of the app's own.
	if held := seen.lacking.blocked && !seen.Loaded && m.from != nil && !m.lacking.blocked; !seen.failed && !held {
		reached := e.reach(m, seen.page)
		if seen.Loaded || state == nil {
			state = reached
		}
		e.enqueue(m, reached, seen)
	}
	for _, f := range e.findings(m.trail, m.Names, seen) {
		e.addFinding(f, state)
	}
	// The page's first button is pressed while the tab is there, which spares a load. What comes of it counts only
	// in its turn, so trails stay the shortest. A screenshot could not be taken any more by then.
	if i := slices.IndexFunc(e.queue[queued:], func(m move) bool { return m.Kind != "link" }); i >= 0 &&
		e.at != nil && e.pictured >= maxScreenshots && e.limitReached(e.queue[queued+i], 0) == "" {
		if early, err := e.observe(e.queue[queued+i]); err == nil {
			e.queue[queued+i].early = &early
		}
	}
	return nil
}

// observe tells what comes of a move.
func (e *explorer) observe(m move) (observation, error) {
	route, at := m.route, e.at
	if e.at = nil; m.early != nil {
		return *m.early, nil
	}
	if at != nil && slices.Equal(at, route[:len(route)-1]) {
		route = route[len(route)-1:]
	}
	return e.follow(route, m.lacking)
}

// pattern is Pattern, but takes the pages of a large folder together.
func (e *explorer) pattern(address string) string {
	pattern := Pattern(address)
	if e.count[family(pattern)] >= manySiblings && pattern != "/" {
		return family(pattern)
	}
	return pattern
}

// reach returns the state of a page, which may be new.
func (e *explorer) reach(m move, page browser.Page) *State {
	pattern := e.pattern(page.URL)
	name := "s-" + digest(pattern, page.Shape)
	if known := e.states[name]; known != nil {
		if m.Kind == "link" && strings.HasSuffix(pattern, "*") {
			e.alike[pattern]++
		}
		return known
	}
	state := &State{ID: name, Pattern: pattern, Title: page.Title, Via: m.step()}
	if m.from != nil {
		state.Parent = &m.from.ID
	}
	if e.pictured++; e.pictured <= maxScreenshots {
		state.Screenshot = e.screenshot(name, "")
	}
	e.states[name], e.Map, e.alike[pattern] = state, append(e.Map, *state), 0
	return state
}

// enqueue queues the controls of a page that have not been met before.
func (e *explorer) enqueue(m move, state *State, seen observation) {
	route := m.route
	// A page that was loaded at the end of mere links can be loaded again by its address.
	if u, err := url.Parse(seen.page.URL); err == nil && seen.Loaded &&
		!slices.ContainsFunc(route, func(s Step) bool { return s.Action != "goto" && s.Action != "link" }) {
		route = []Step{open(Relative(u))}
	}
	if m.early == nil {
		e.at = route
	}
	controls := seen.page.Controls
	for _, address := range seen.Opened {
		controls = append(controls, browser.Control{Kind: "link", URL: address, Plain: true})
	}
	for _, c := range controls {
		if pattern := Pattern(c.URL); c.Kind == "link" && !e.offered["pattern "+pattern] {
			e.offered["pattern "+pattern] = true
			e.count[family(pattern)]++
		}
	}
	for _, c := range controls {
		step, name, group, most := e.stepFor(c, seen.page.URL)
		next := move{
			Control: c, from: state, trail: append(slices.Clip(m.trail), step), route: append(slices.Clip(route), step),
			lacking: seen.lacking,
		}
		if e.offered[name] {
			continue
		}
		e.offered[name] = true
		if why := e.objection(c); why != "" {
			e.omit(&e.Skipped, next, why)
		} else if e.count[group]++; e.count[group] > most {
			e.omit(&e.Unvisited, next, "it is like others that were visited")
		} else {
			if c.Selector == "" {
				next.trail = []Step{open(step.URL)}
			}
			if c.Plain && c.Kind == "link" && len(route) == 1 || c.Selector == "" {
				next.route = []Step{open(step.URL)}
			}
			e.queue = append(e.queue, next)
		}
	}
}

// stepFor returns the step that uses a control, a name that its repetitions share, and a group of which only so many are used.
func (e *explorer) stepFor(c browser.Control, page string) (step Step, name, group string, most int) {
	step = Step{Action: c.Kind, Selector: c.Selector, Label: c.Label}
	if u, err := url.Parse(c.URL); err == nil && c.Kind == "link" {
		if !strings.HasPrefix(strings.TrimPrefix(u.Fragment, "!"), "/") {
			u.Fragment = ""
		}
		if step.URL = u.String(); e.Rules.Own(u) {
			step.URL = Relative(u)
		}
		step.Key = open(step.URL).Key
		return step, step.URL, "links " + step.Key, perPattern
	}
	if page = e.pattern(page); c.Shared {
		page = ""
	} else if !strings.Contains(page, "=") {
		page, _, _ = strings.Cut(page, "?")
	}
	step.Key = digest(c.Kind, page, c.Place, digits.ReplaceAllString(c.Label, ""))
	if most = perPlace; !strings.Contains(c.Place, "<li") && !strings.Contains(c.Place, "<td") {
		most *= 3
	}
	return step, digest(step.Key, c.Label, fmt.Sprint(c.Names)), digest(page, c.Place), most
}

// objection says why a control is not used, or returns "".
func (e *explorer) objection(c browser.Control) string {
	u, err := url.Parse(c.URL)
	switch {
	case c.Kind == "link" && (err != nil || !e.Rules.Own(u)):
		return "it leaves the app's origin"
	case c.Download:
		return "it downloads a file"
	case browser.Destructive(c.Label) || c.Kind != "link" && slices.ContainsFunc(c.Names, browser.Destructive):
		return "it looks destructive"
	case c.Kind == "link":
		return e.Rules.Objection("GET", u, "Document")
	}
	return ""
}

// addFinding adds a finding, or counts it again.
func (e *explorer) addFinding(f Finding, state *State) {
	if i := slices.IndexFunc(e.Findings, func(known Finding) bool { return known.Fingerprint == f.Fingerprint }); i >= 0 {
		e.Findings[i].Occurrences++
		return
	}
	if f.ID, f.Occurrences = id.New("f"), 1; state != nil {
		f.State, f.Parent = state.ID, state.Parent
	}
	if len(e.Findings) < maxFindings {
		e.Findings = append(e.Findings, f)
	}
}

// confirm keeps the findings that show again when their trails are replayed, the worst first.
func (e *explorer) confirm() error {
	found := e.Findings
	e.Findings = []Finding{}
	for _, f := range found {
		e.Notify("Replaying: " + f.Message)
		again, err := e.Replay(f)
		if err == nil && !again.Has(f) {
			again, err = e.Replay(f)
		}
		switch {
		case err != nil:
			return err
		case again.Has(f):
			f.Screenshot = e.screenshot(f.ID, *cmp.Or(f.Selector, new("")))
			e.Findings = append(e.Findings, f)
		default:
			e.Unconfirmed = append(e.Unconfirmed, f.Message)
		}
	}
	rank := func(f Finding) int { return slices.Index([]string{Blocker, Major, Minor}, f.Severity) }
	slices.SortStableFunc(e.Findings, func(a, b Finding) int { return rank(a) - rank(b) })
	return nil
}
