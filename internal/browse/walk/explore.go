package walk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/browse/browser"
)

const (
	maxFindings = 200
	maxOmitted  = 1000
	// maxRenewals is how often the app is started anew for a step that earlier writes have spoiled.
	maxRenewals = 10
	// window is how many moves are under way or wait for a tab. What comes of them counts in the order
	// in which they were begun, so neither a tab's speed nor their number changes the walk.
	window = 8
)

// Limits bound a walk.
type Limits struct {
	States, Depth int
	Time          time.Duration
	// Tabs is how many are at work at once.
	Tabs int
}

type explorer struct {
	*Session
	Walk
	limits Limits
	began  time.Time
	starts []string
	agenda agenda
	crew   *crew

	states  map[string]*State
	looks   []string        // of the states in Map, as lookOf names them
	offered map[string]bool // the addresses and controls that have been queued or left out
	count   map[string]int  // of the addresses of each pattern or family, and of the controls in each place
	folders map[string]*folder
	omitted map[Omission]bool
	access  access
	forms   []string // those in which the account has been tried

	// destroyed is true if something has been since the app started.
	wrote, guessed, destroyed bool
	renewals                  int
}

// Explore visits the states that can be reached from some addresses. It fails only if the browser does, or ctx ends, or with
// ErrNeedsService.
func (s *Session) Explore(ctx context.Context, starts []string, limits Limits) (*Walk, error) {
	if err := s.renew(); err != nil {
		return nil, err
	}
	s.door.trail = nil
	e := &explorer{
		Session: s, Walk: *Empty(), limits: limits, began: time.Now(), starts: starts, crew: newCrew(s, max(limits.Tabs, 1)),
		agenda: agenda{hints: hintsOf(s.Project, s.Changed), taken: map[string]*int{}},
		states: map[string]*State{}, offered: map[string]bool{}, count: map[string]int{}, folders: map[string]*folder{},
		omitted: map[Omission]bool{},
	}
	e.Troubles = map[string][]string{}
	refusedAtStart, _ := s.refused()
	e.begin(starts, nil, false)
	err := e.run()
	if e.crew.dismiss(); err == nil {
		refused, _ := s.refused()
		e.access.outside, err = refused > refusedAtStart, e.confirm()
	}
	if err != nil {
		return nil, errors.Join(ctx.Err(), err)
	}
	for i, look := range e.looks {
		e.Map[i].Screenshot = e.save(e.Map[i].ID, e.crew.pictures[look])
	}
	slices.Sort(e.Tried)
	e.Tried, e.States, e.Duration = slices.Compact(e.Tried), len(e.Map), time.Since(e.began).Milliseconds()
	e.judge()
	return &e.Walk, ctx.Err()
}

// run makes moves until none is left.
func (e *explorer) run() error {
	var jobs []job
	for {
		m, ok := e.next(jobs)
		if ok && m.clean {
			if err := e.renewFor(&m); err != nil {
				return err
			}
		}
		if ok {
			e.wrote = e.wrote || m.alone && m.Kind != "login"
			ahead := m.Kind == "link" && !m.alone && e.count[m.group] == 1 && len(m.trail) <= e.limits.Depth
			// A new tab is worth its start only if there is enough to do.
			jobs = append(jobs, e.crew.start(m, ahead, len(e.agenda.moves) >= 2))
			continue
		}
		if len(jobs) == 0 {
			return nil
		}
		if err := e.settle(jobs[0].move, <-jobs[0].done); err != nil {
			return err
		}
		jobs = jobs[1:]
	}
}

// next returns a move that can be begun while some are under way.
func (e *explorer) next(jobs []job) (move, bool) {
	for len(jobs) < window && (len(jobs) == 0 || !jobs[0].alone) {
		if len(jobs) == 0 && !e.guessed && !slices.ContainsFunc(e.agenda.moves, func(m move) bool { return m.phase <= reading }) {
			e.guessRoutes()
		}
		if len(e.agenda.moves) == 0 {
			break
		}
		at := e.agenda.best(e.urgent())
		if m := e.agenda.moves[at]; len(jobs) > 0 && (m.alone || m.phase == sampling && !e.guessed) {
			break
		}
		m := e.agenda.pop(at)
		if why := e.limitReached(m); why != "" {
			e.leave(m, why)
		} else if isMember(m.trail) || m.name == "" || !e.offered["member "+m.name] || logsIn.MatchString(m.Label) {
			return m, true
		}
	}
	return move{}, false
}

// guessRoutes queues the addresses that only the source names. Any of them might do harm, so the app must be disposable.
func (e *explorer) guessRoutes() {
	if e.guessed = true; !e.Rules.Disposable || len(e.Map) == 0 {
		return
	}
	routes := slices.Clone(e.agenda.hints.routes)
	if page, _, hashed := strings.Cut(e.Map[0].Pattern, "#/"); hashed {
		for i := range routes {
			routes[i] = page + "#" + routes[i]
		}
	}
	e.begin(routes, e.door.trail, true)
}

// urgent returns the last phase that may no longer wait for the reading to end.
func (e *explorer) urgent() phase {
	switch used := max(float64(len(e.Map))/float64(e.limits.States), float64(time.Since(e.began))/float64(e.limits.Time)); {
	case used > 0.8:
		return destroying
	case used > 0.4:
		return writing
	}
	return reading
}

// renewFor starts the app anew for a move.
func (e *explorer) renewFor(m *move) error {
	e.renewals, e.destroyed, m.early = e.renewals+1, false, nil
	for i := range e.agenda.moves {
		e.agenda.moves[i].early = nil // their addresses are of the app that goes
	}
	return e.renew()
}

// limitReached says which limit keeps a move from being made, or returns "".
func (e *explorer) limitReached(m move) string {
	depth := len(m.trail) - 1
	if login := slices.IndexFunc(m.trail, func(s Step) bool { return s.Action == "login" }); login >= 0 {
		depth -= login
	}
	switch {
	case len(e.Map) >= e.limits.States:
		return fmt.Sprintf("the limit of %d states was reached", e.limits.States)
	case depth > e.limits.Depth:
		return fmt.Sprintf("it is more than %d steps deep", e.limits.Depth)
	case time.Since(e.began) > e.limits.Time:
		return fmt.Sprintf("the limit of %s was reached", e.limits.Time)
	}
	return ""
}

// leave notes that a move is not made.
func (e *explorer) leave(m move, why string) {
	if m.siblings == nil && !m.guessed {
		e.omit(&e.Unvisited, m.step(), why)
	}
	for _, sibling := range m.siblings {
		if sibling.route != nil {
			e.omit(&e.Unvisited, sibling.step(), why)
		}
	}
}

func (e *explorer) omit(list *[]Omission, step Step, why string) {
	o := Omission{Selector: step.Selector, Label: step.Label, URL: step.URL, Page: step.Page, Key: step.Key, Reason: why}
	same := Omission{Key: o.Key, Reason: why}
	// A reason is never lost, since the walk's gaps are told from these.
	if !e.omitted[same] && (len(*list) < maxOmitted || !e.omitted[Omission{Reason: why}]) {
		e.omitted[same], e.omitted[Omission{Reason: why}], *list = true, true, append(*list, o)
	}
}

// settle takes in what came of a move: it notes what went wrong, and queues what can be done next.
func (e *explorer) settle(m move, r result) error {
	e.Notify(fmt.Sprintf("%d states, %d findings, %d steps to go: %s", len(e.Map), len(e.Findings), len(e.agenda.moves), m.step().Brief()))
	missed := errors.Is(r.err, browser.ErrNoControl) || errors.Is(r.err, errLoggedOut)
	if _, service := e.refused(); service != "" && !e.wrote {
		return fmt.Errorf("%w, at %s", ErrNeedsService, service)
	}
	switch {
	case r.err != nil && !missed:
		return r.err
	case m.siblings != nil:
		e.sift(m.siblings, r.outlines)
	case len(e.Map) >= e.limits.States:
		e.leave(m, e.limitReached(m))
	case m.guessed && (missed || isNoPage(r)), e.retry(m, r, missed):
	case missed:
		e.leave(m, r.err.Error())
	default:
		m.trail = m.completed(r.observation)
		e.record(m, r)
		e.destroyed = e.destroyed || m.phase >= destroying && len(r.Writes) > 0
	}
	return nil
}

// isNoPage reports whether an address that was guessed has turned out to be no page of the app's.
func isNoPage(r result) bool {
	broken := slices.ContainsFunc(r.Symptoms, func(x browser.Symptom) bool { return x.Main && x.Status == 500 })
	return !broken && (r.failed || r.page.NotFound != "" || r.page.Bare && len(r.Symptoms) == 0 || r.page.Login != nil ||
		len(r.Unrouted) > 0)
}

// retry queues a move again if it has not had a fair try, and reports whether it did.
func (e *explorer) retry(m move, r result, missed bool) bool {
	last := m.route[len(m.route)-1]
	elsewhere := last.Action == "goto" && Route(r.page.URL) != Route(last.URL)
	skippedWrites := writes(m.trail[:len(m.trail)-1]) && !writes(m.route) && len(m.route) < len(m.trail)
	gone := e.destroyed && slices.ContainsFunc(r.Symptoms, func(x browser.Symptom) bool { return x.Status == 404 || x.Status == 410 })
	switch m.early = nil; {
	case r.Held && r.Grave:
		m.phase = max(m.phase, destroying)
	case r.Held && m.step().Values != "":
		m.phase = max(m.phase, straining)
	case r.Held:
		m.phase = max(m.phase, writing)
	case r.hung && !m.hung && !m.alone: // the machine may only have been busy
		m.hung = true
		e.agenda.add(m)
		return true
	case skippedWrites && e.Rules.Disposable && (missed || r.failed || elsewhere):
		m.route, m.phase = m.trail, max(m.phase, writing)
	case missed && m.route[0].member && !e.door.isShut():
		// What the login has left in the page may be more than its cookies and storage.
		m.route = m.trail
		e.agenda.add(m)
		return true
	case (missed || gone) && e.Rules.Disposable && e.dirty.Load() && !m.clean && e.renewals < maxRenewals:
		if m.clean = true; writes(m.trail) {
			m.route = m.trail
		}
	default:
		return false
	}
	m.alone = true
	e.agenda.add(m)
	return true
}

// record notes a step that has been taken.
func (e *explorer) record(m move, r result) {
	step := m.step()
	e.Tried = append(e.Tried, step.Key)
	for _, b := range r.withheld {
		e.omit(&e.Skipped, Step{
			Selector: step.Selector, Label: strings.TrimSpace(step.Label + " " + b.Method), Page: step.Page,
			URL: strings.TrimPrefix(b.URL, e.absolute("")), Key: digest(b.Method, Pattern(b.URL)),
		}, b.Reason)
	}
	if m.guessed {
		r.findings = slices.DeleteFunc(r.findings, func(f Finding) bool { return f.Kind != "" })
	}
	if m.Kind == "link" {
		f := e.folder(m.group)
		f.drawn = f.drawn || r.Fetched || !r.Loaded
	}
	e.noteTroubles(&m, r)
	goesOn := e.noteAccess(m, r)
	state := m.from
	// What follows a request that was held is no state of the app's own, nor is a page that says that there is none.
	held := r.lacking.blocked && !r.Loaded && m.from != nil && !m.lacking.blocked
	if goesOn && !r.failed && !held && !slices.ContainsFunc(r.findings, func(f Finding) bool { return f.Kind == NotFound }) {
		reached := e.reach(m, r.page)
		if r.Loaded || state == nil {
			state = reached
		}
		if m.phase != leaving {
			e.offer(m, reached, r)
		}
	}
	for _, f := range r.findings {
		f.Beside = m.beside
		e.addFinding(f, state)
	}
}

// noteTroubles adds what was wrong with a step to what its move passes on.
func (e *explorer) noteTroubles(m *move, r result) {
	if r.Loaded {
		m.troubles = nil
	}
	var now, slight []string
	for _, f := range r.findings {
		if slight = append(slight, f.Fingerprint); f.Severity != Minor {
			now = append(now, f.Fingerprint)
		}
	}
	for trouble, has := range map[string]bool{"blocked": r.lacking.blocked, "failed": r.failed, "refused": r.refused,
		"login": turnedAway(*m, r)} {
		if has {
			now = append(now, trouble)
		}
	}
	union := func(lists ...[]string) []string {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
	}
	m.troubles, m.beside = union(m.troubles, now), union(m.beside, now, slight)
	if key := m.step().Key; len(m.troubles) > 0 && (isMember(m.trail) || !turnedAway(*m, r)) {
		e.Troubles[key] = union(e.Troubles[key], m.troubles)
	} else if len(m.troubles) > 0 {
		e.Tried = e.Tried[:len(e.Tried)-1] // a member may yet take it
	}
}

// reach returns the state of a page, which may be new.
func (e *explorer) reach(m move, page browser.Page) *State {
	pattern := e.pattern(page.URL)
	name := "s-" + digest(pattern, page.Shape)
	if known := e.states[name]; known != nil {
		return known
	}
	state := &State{ID: name, Pattern: pattern, Title: page.Title, Via: m.step()}
	if m.from != nil {
		state.Parent = &m.from.ID
	}
	e.states[name], e.Map, e.looks = state, append(e.Map, *state), append(e.looks, lookOf(page))
	return state
}

// addFinding adds a finding, or counts it again.
func (e *explorer) addFinding(f Finding, state *State) {
	if i := slices.IndexFunc(e.Findings, func(known Finding) bool { return known.Is(f) || isSameSave(known, f) }); i >= 0 {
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

// isSameSave reports whether two findings are one form's failure for two records.
func isSameSave(a, b Finding) bool {
	if a.NetworkURL == nil || b.NetworkURL == nil || len(a.Trail) == 0 || len(b.Trail) == 0 || a.Status != b.Status {
		return false
	}
	x, y := a.Trail[len(a.Trail)-1], b.Trail[len(b.Trail)-1]
	parts := func(address string) []string { return strings.Split(strings.TrimSuffix(Route(address), "index"), "/") }
	one, other := parts(*a.NetworkURL), parts(*b.NetworkURL)
	if !x.Writes || !y.Writes || cmp.Or(x.Label, x.Selector) != cmp.Or(y.Label, y.Selector) || len(one) != len(other) {
		return false
	}
	// With the same button and fields, they may differ in one part below the first: the name of the record.
	differ := 0
	for i := range one {
		if one[i] != other[i] {
			if differ++; i < 2 || differ > 1 || x.Selector != y.Selector || !sameFields(x, y) {
				return false
			}
		}
	}
	return true
}

func sameFields(a, b Step) bool {
	return slices.EqualFunc(a.Fields, b.Fields, func(x, y Field) bool { return x.Selector == y.Selector })
}
