package walk

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/darn/darn/internal/browse/browser"
)

// perPlace is how many controls of one list are used.
const perPlace = 12

// pattern is Pattern, but takes the pages of a large folder together.
func (e *explorer) pattern(address string) string {
	pattern := Pattern(address)
	if e.count[family(pattern)] >= manySiblings && pattern != "/" {
		return family(pattern)
	}
	return pattern
}

// role returns what keeps the names of a member's moves apart from a visitor's, who may see other things in the same places.
func role(trail []Step) string {
	if isMember(trail) {
		return "member "
	}
	return ""
}

// routeFrom returns the quickest way to the page that a move has led to.
func (e *explorer) routeFrom(m move, r result) []Step {
	route := slices.Clone(m.route)
	if last := &route[len(route)-1]; last.Action != "goto" {
		*last = m.step()
	}
	direct := open(relative(r.page.URL))
	direct.member = isMember(m.trail)
	onlyLinks := !slices.ContainsFunc(route, func(s Step) bool { return s.Action != "goto" && s.Action != "link" })
	// If the address of a page does not do for a write or a login, the whole trail is taken after all.
	redirected := r.Loaded && len(r.Writes) > 0 && r.Writes[0].Status/100 == 3 && !m.clean
	if r.Loaded && onlyLinks || redirected || m.Kind == "login" && r.login != nil {
		return []Step{direct}
	}
	return route
}

// offer queues the controls of a page that have not been met before.
func (e *explorer) offer(m move, state *State, r result) {
	route, controls := e.routeFrom(m, r), r.page.Controls
	for _, address := range r.Opened {
		controls = append(controls, browser.Control{Kind: "link", URL: address, Plain: true})
	}
	for _, c := range controls {
		if pattern := Pattern(c.URL); c.Kind == "link" && !e.offered["pattern "+pattern] {
			e.offered["pattern "+pattern] = true
			e.count[family(pattern)]++
		}
	}
	after := func(c browser.Control, step Step) move {
		next := move{
			Control: c, from: state, trail: append(slices.Clip(m.trail), step), route: append(slices.Clip(route), step),
			lacking: r.lacking, troubles: m.troubles, beside: m.beside, phase: reading, alone: writes(route),
			unlinked: m.unlinked || m.guessed,
		}
		if next.alone {
			next.phase = max(m.phase, writing)
		}
		return next
	}
	if form := r.page.Login; form != nil && e.mayTry(*form) && !isMember(m.trail) {
		next := after(browser.Control{Kind: "login", Label: form.Name}, loginStep(*form, r.page.URL))
		next.phase, next.alone = entering, true
		e.agenda.add(next)
	}
	var extra []move
	for _, c := range controls {
		next := after(c, Step{})
		most := e.name(&next, r.page.URL, m.odd)
		if e.offered[next.name] {
			continue
		}
		e.offered[next.name] = true
		if why := e.objection(c); why != "" {
			e.omit(&e.Skipped, next.step(), why)
			continue
		}
		if c.Selector == r.nextControl {
			next.early = r.next
		}
		e.plan(&next)
		switch e.count[next.group]++; {
		case e.count[next.group] <= most:
			e.queue(next)
		case c.Kind == "link" && next.phase == reading && !strings.Contains(next.step().URL, "?"):
			extra = append(extra, next)
		default:
			e.omit(&e.Unvisited, next.step(), likeOthers)
		}
	}
	e.sample(extra)
}

// mayTry reports whether the account is to be tried in a form, which it is only once.
func (e *explorer) mayTry(form browser.LoginForm) bool {
	if e.Rules.Account.User == "" || e.door.trail != nil || len(e.forms) >= maxLoginForms || slices.Contains(e.forms, form.Name) {
		return false
	}
	e.forms = append(e.forms, form.Name)
	return true
}

func loginStep(form browser.LoginForm, page string) Step {
	step := Step{Action: "login", Selector: form.Submit, Page: relative(page), Key: digest("login", form.Name), Fields: []Field{
		{Action: "type", Selector: form.User, Value: "$" + browser.UserVariable},
		{Action: "type", Selector: form.Password, Value: "$" + browser.PasswordVariable},
	}}
	if form.Submit == "" {
		step.Selector, step.Press = form.Password, "Enter"
	}
	return step
}

func stepOf(c browser.Control, page string) Step {
	step := Step{Action: c.Kind, Selector: c.Selector, Label: c.Label, Hover: c.Hover, Shared: c.Shared, Page: relative(page)}
	if c.Kind == "type" {
		step.Press = "Enter"
	}
	return step
}

// name gives a move its last step, its name and its group, and returns how many of that group are taken.
func (e *explorer) name(m *move, address string, odd bool) (most int) {
	c, step := m.Control, stepOf(m.Control, address)
	if u, err := url.Parse(c.URL); err == nil && c.Kind == "link" {
		if !strings.HasPrefix(strings.TrimPrefix(u.Fragment, "!"), "/") {
			u.Fragment = ""
		}
		if step.URL = u.String(); e.Rules.Own(u) {
			step.URL = Relative(u)
		}
		step.Key, m.name, m.group, most = open(step.URL).Key, step.URL, e.pattern(step.URL), perPattern
		if strings.HasSuffix(m.group, "*") && m.group != Pattern(step.URL) {
			most = perFolder
		}
		// What every page links to is no mere sample.
		if c.Shared && !strings.Contains(Pattern(step.URL), ":id") && e.count[family(Pattern(step.URL))] < 3*manySiblings {
			m.group = Pattern(step.URL)
		}
	} else {
		page := pageOf(e.pattern(address))
		if c.Shared {
			page, odd = "", false
		}
		step.Key = digest(c.Kind, page, c.Place, digits.ReplaceAllString(c.Label, ""))
		if odd {
			page = address
		}
		m.name, m.group, most = digest(step.Key, page, c.Label, fmt.Sprint(c.Names)), digest(page, c.Place), perPlace
		if !strings.Contains(c.Place, "<li") && !strings.Contains(c.Place, "<td") {
			most *= 3
		}
	}
	m.trail[len(m.trail)-1], m.route[len(m.route)-1] = step, step
	m.name, m.group = role(m.trail)+m.name, role(m.trail)+m.group
	return most
}

// plan gives a move its phase, and the quickest route.
func (e *explorer) plan(m *move) {
	step := m.step()
	if m.Kind == "link" && (m.Plain && len(m.route) == 2 || m.Selector == "") {
		direct := open(step.URL)
		direct.member = m.route[0].member
		if m.route = []Step{direct}; m.Selector == "" && isMember(m.trail) {
			m.trail[len(m.trail)-1] = open(step.URL)
		} else if m.Selector == "" {
			m.trail = []Step{open(step.URL)}
		}
	}
	mayWrite := e.Rules.Disposable || e.Rules.Writes
	switch {
	case e.Rules.Disposable && logsOut.MatchString(step.Label+" "+step.URL):
		m.phase, m.alone = leaving, true
	case e.Rules.Disposable && (destructive(m.Control) || browser.Destructive(step.URL)):
		m.phase, m.alone = destroying, true
	case m.Posts && mayWrite:
		m.phase, m.alone = max(m.phase, writing), true
	case e.Rules.Account.User != "" && e.door.trail == nil && logsIn.MatchString(step.Label+" "+step.URL) && !m.alone && !m.Posts:
		m.phase = entering
	}
}

// queue queues a move, and its like with other values.
func (e *explorer) queue(m move) {
	if e.agenda.add(m); m.Kind == "link" {
		f := e.folder(m.group)
		f.opened = append(f.opened, m.step().URL)
	}
	for _, values := range m.Variants {
		other, step := m, m.step()
		step.Values, step.Key = values, digest(step.Key, values)
		other.trail, other.route = append(slices.Clone(m.trail[:len(m.trail)-1]), step), append(slices.Clone(m.route[:len(m.route)-1]),
			step)
		if other.early = nil; other.alone {
			other.phase = max(other.phase, straining)
		}
		if e.harmless() {
			e.agenda.add(other)
		}
	}
}

// begin queues some addresses, as a visitor or after a trail that logs in.
func (e *explorer) begin(addresses []string, login []Step, guessed bool) {
	for _, address := range addresses {
		m := move{trail: append(slices.Clip(login), open(address)), route: []Step{open(address)}, phase: reading, guessed: guessed}
		m.name, m.route[0].member = role(login)+address, login != nil
		if !e.offered[m.name] && (!guessed || !e.offered["pattern "+Pattern(address)] && !browser.Destructive(address)) {
			e.offered[m.name] = true
			e.agenda.add(m)
		}
	}
}
