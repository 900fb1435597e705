package walk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/browse/browser"
)

// The verdicts of a walk.
const (
	Sound   = "sound"   // it has seen the app, and found nothing
	Partial = "partial" // it has found nothing in what it saw
	Broken  = "broken"
)

// LockedOut is the cause of a gap that leaves nearly all of the app unseen.
const LockedOut = "locked_out"

// A Gap is something that kept a walk from seeing the whole app.
type Gap struct {
	// Cause is "locked_out", "login", "limit", "sampling", "writes" or "service".
	Cause   string `json:"cause"`
	Message string `json:"message"`
}

// Failed reports whether a walk has a serious finding, or could not get in.
func (w *Walk) Failed() bool {
	return w.Serious() || slices.ContainsFunc(w.Gaps, func(g Gap) bool { return g.Cause == LockedOut })
}

// access is what a walk has learned of where it may go.
type access struct {
	// form is the first page with a form to log in, and barred the first address that has led to such a page instead of its own.
	form, barred string
	// atFront is true if the start page has the form, and passed if made-up values have got through it.
	atFront, passed bool
	// outside is true if the app was kept from a connection during the walk, and lacked if a page was from a request that it needs.
	outside, lacked bool
}

// turnedAway reports whether an address has led to a login instead of its page.
func turnedAway(m move, r result) bool {
	step := m.step()
	return r.page.Login != nil && step.URL != "" && Route(r.page.URL) != Route(step.URL) &&
		!logsIn.MatchString(step.Label+" "+step.URL) && m.phase != leaving
}

// noteAccess notes what a step has shown of logins. It reports false for one that was refused, and so leads nowhere.
func (e *explorer) noteAccess(m move, r result) bool {
	a, step := &e.access, m.step()
	a.lacked = a.lacked || slices.ContainsFunc(r.Blocked, func(b browser.Blocked) bool { return b.Needed && b.Reason == browser.Changes })
	if m.Kind == "login" {
		if !letIn(r.observation, m.Label) || e.door.trail != nil {
			return false
		}
		e.door.trail, e.door.form = m.trail, m.Label
		e.door.keep(r.login, false)
		e.begin(e.starts, m.trail, false)
		return true
	}
	if r.page.Login != nil && a.form == "" {
		links := slices.DeleteFunc(slices.Clone(r.page.Controls), func(c browser.Control) bool { return c.Kind != "link" })
		a.form, a.atFront = Route(r.page.URL), len(m.trail) == 1 && step.Key == e.front && (turnedAway(m, r) || len(links) <= 4)
	}
	if turnedAway(m, r) && a.barred == "" {
		a.barred = step.URL
	}
	if step.Writes && Route(step.Page) == a.form && r.page.Login == nil && letIn(r.observation, "") && !r.failed &&
		slices.ContainsFunc(r.Fields, func(f browser.Field) bool { return strings.Contains(strings.ToLower(f.Label+f.Selector), "pass") }) {
		a.passed = true
	}
	return true
}

// judge says what the walk has not seen, and gives its verdict.
func (e *explorer) judge() {
	count := func(list []Omission, reasons ...string) (n int, first Omission) {
		for _, o := range slices.Backward(list) {
			if slices.ContainsFunc(reasons, func(reason string) bool { return strings.HasPrefix(o.Reason, reason) }) &&
				!logsOut.MatchString(o.Label+o.URL) {
				n, first = n+1, o
			}
		}
		return n, first
	}
	gap := func(cause, format string, args ...any) {
		e.Gaps = append(e.Gaps, Gap{cause, fmt.Sprintf(format, args...)})
	}

	const setThem = "Set " + browser.UserVariable + " and " + browser.PasswordVariable + ", or give --storage-state."
	a, given, saved := e.access, e.Rules.Account.User != "", e.Rules.Login != nil || len(e.Rules.Headers) > 0
	denied, first := count(slices.Concat(e.Skipped, e.Unvisited), needsLogin, errLoggedOut.Error())
	switch {
	case e.door.trail != nil && denied > 0:
		gap("login", "The login does not reach everything, such as %s.", first.Name())
	case e.door.trail != nil:
	case given && len(e.forms) > 0:
		gap(LockedOut, "The login at %s did not work, so what lies behind it was not seen.", a.form)
	case given && len(e.Map) > 0 && !saved:
		gap("login", "No form to log in was found, so the app was seen as a visitor sees it. --start-url can name its page.")
	case a.passed:
	case a.atFront:
		gap(LockedOut, "A login at %s stopped the walk. %s", a.form, setThem)
	case a.barred != "" || a.form != "" && !saved:
		gap("login", "What lies behind the login at %s was not seen. %s", a.form, setThem)
	case denied > 0:
		gap("login", "What needs a login, such as %s, was not seen. %s", first.Name(), setThem)
	}
	if n, first := count(e.Unvisited, "the limit of", "it is more than"); n > 0 {
		gap("limit", "A limit ended the walk with %s left: %s.", steps(n), first.Reason)
	}
	if len(e.Map)+len(e.Findings)+len(e.Gaps) == 0 {
		gap("limit", "No page of the app could be seen.")
	}
	if n, first := count(e.Unvisited, likeOthers, madeAlike, tooMany); n > 0 {
		gap("sampling", "Of pages and controls that are alike, only some were tried. One that was not is %s.", first.Name())
	}
	if n, first := count(e.Skipped, browser.Changes, browser.Harms, browser.Declined); n > 0 && !e.Rules.Disposable {
		gap("writes", "%s that would change data, such as %s, went untried, since %s.", steps(n), first.Name(),
			cmp.Or(e.Careful, "the app was given by its address"))
	} else if n > 0 && a.lacked {
		gap("writes", "Nothing was written to another origin, such as %s.", first.Name())
	}
	if n, _ := count(e.Skipped, ErrNeedsService.Error()); n > 0 || a.outside {
		gap("service", "The app was kept from a service outside, so what depends on that was not seen.")
	}
	switch {
	case len(e.Findings) > 0:
		e.Verdict = Broken
	case len(e.Gaps) > 0:
		e.Verdict = Partial
	default:
		e.Verdict = Sound
	}
}

func steps(n int) string {
	if n == 1 {
		return "1 step"
	}
	return fmt.Sprint(n, " steps")
}
