package app

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/browse/browser"
	"github.com/darn/darn/internal/browse/report"
	"github.com/darn/darn/internal/browse/walk"
	"github.com/darn/darn/internal/browse/webapp"
	"github.com/darn/darn/internal/host/store"
)

type (
	// A Walk is what one visit to an app has found. It is the document that "darn walk --json" prints.
	Walk = walk.Walk
	// A Finding is one cause of trouble in a web app.
	Finding = walk.Finding
	// A WalkDiff sorts the findings of two walks.
	WalkDiff = walk.Diff
)

// maxLogin is the size in bytes of the largest saved login.
const maxLogin = 8 << 20

// WalkOptions says how an app is walked. None must be set.
type WalkOptions struct {
	// Options is for the scratch view and for a repair. Its Command, Dir and Home are the app's. Offline keeps the
	// browser from other machines.
	Options
	// Browser is Chromium's program; by default one on PATH.
	Browser string
	// MaxStates, MaxDepth and MaxTime bound the walk; by default 200, 10 and five minutes.
	MaxStates, MaxDepth int
	MaxTime             time.Duration
	// StorageState is the path of a login that Playwright has saved.
	StorageState string
	// Headers holds lines such as "Authorization: Bearer …", which go to the app's origin alone.
	Headers []string
	// StartURLs holds more addresses of the app at which to begin.
	StartURLs []string
	// AllowWrites lets requests that change the app's data through, and AllowRequests only those like "POST /api/search".
	AllowWrites   bool
	AllowRequests []string
	// LoginUser and LoginPassword are typed into the app's own form, and go to its origin alone.
	LoginUser, LoginPassword string
	// Tabs is how many are at work at once; by default 4.
	Tabs int
	// SaveTests is a folder that gets a test for Playwright for each finding.
	SaveTests string
}

// Walk walks an app, as Target finds it, and keeps the result.
func (a *API) Walk(ctx context.Context, target string, o WalkOptions) (*Walk, error) {
	app, err := a.Target(ctx, target, o.Dir)
	if err != nil {
		return nil, err
	}
	// Fixes do not reach its folder, so that would not show them.
	if (app.Mode == modeVM || app.Mode == modeProvider) && app.URL != "" {
		app.Start = ""
	}
	web, err := a.reach(app, &o)
	if err != nil {
		return nil, err
	}
	var project *source.Project
	root := ""
	if app.Dir != "" {
		place, err := findPlace(ctx, app.Dir, a.home)
		if err != nil {
			return nil, err
		}
		project, root, web.Session.Changed = source.Open(place.Root), place.Root, changedLately(ctx, place)
	}
	redactor, notify := redact.New(append(os.Environ(), o.secrets()...), root), web.Session.Notify
	web.Session.Notify = func(message string) { notify(redactor.Text(message)) }
	if app.Start != "" {
		l, err := openHarness(ctx, o.Options)
		if err != nil {
			return nil, err
		}
		defer l.close()
		web.Start = l.command
		web.Session.Notify("Starting " + app.Start)
	}
	name := id.New("w")
	web.Session.Screenshots = filepath.Join(a.home, "runs", name)
	if err := os.MkdirAll(web.Session.Screenshots, 0o700); err != nil {
		return nil, err
	}
	w, err := web.Walk(ctx, project)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(web.Session.Screenshots))
	}
	w.ID, w.App, w.Report = name, app.Name, filepath.Join(web.Session.Screenshots, "report.html")
	for i, f := range w.Findings {
		w.Findings[i].Test = filepath.Join(web.Session.Screenshots, testName(f))
	}
	w = redact.Value(redactor, w)
	if err := publish(redact.Public(redactor, w), web.Session.Screenshots); err != nil {
		return w, err
	}
	return w, errors.Join(a.keep(context.WithoutCancel(ctx), app, w), saveTests(w, web.Session.Screenshots, o.SaveTests))
}

// testName is the same for one cause in every walk.
func testName(f Finding) string { return "darn-" + f.Fingerprint + ".spec.js" }

// publish writes a walk's report, and the tests of its findings, into a folder.
func publish(w *Walk, dir string) error {
	for _, f := range w.Findings {
		test, err := report.Test(w, f)
		if err := errors.Join(err, os.WriteFile(filepath.Join(dir, testName(f)), test, 0o600)); err != nil {
			return err
		}
	}
	page, err := report.Page(w)
	return errors.Join(err, os.WriteFile(filepath.Join(dir, "report.html"), page, 0o600))
}

// saveTests copies a walk's tests into a folder, if one is named. A file that is there already may have been edited, and stays.
func saveTests(w *Walk, from, to string) error {
	for _, f := range w.Findings {
		target := filepath.Join(to, testName(f))
		if _, err := os.Lstat(target); to == "" || err == nil {
			continue
		}
		test, err := os.ReadFile(filepath.Join(from, testName(f)))
		if err := cmp.Or(err, os.MkdirAll(to, 0o777), os.WriteFile(target, test, 0o666)); err != nil {
			return Refuse("usage", "Name a folder that can be written.", "The walk %s is kept, but --save-tests failed: %v.", w.ID, err)
		}
	}
	return nil
}

// secrets returns the password and the values of the headers as variables whose names say that they are secret.
func (o WalkOptions) secrets() (env []string) {
	env = []string{browser.PasswordVariable + "=" + o.LoginPassword}
	for _, line := range o.Headers {
		env = append(env, "HEADER_SECRET="+line[strings.LastIndexAny(line, ": ")+1:])
	}
	return env
}

func (a *API) keep(ctx context.Context, app App, w *Walk) error {
	var findings []string
	for _, f := range w.Findings {
		findings = append(findings, f.ID)
	}
	old, err := a.store.SaveWalk(ctx, w.ID, app.Owner, app.Name, findings, w)
	err = errors.Join(err, a.judgeIntents(ctx, app, w))
	for _, name := range old {
		err = errors.Join(err, os.RemoveAll(filepath.Join(a.home, "runs", name)))
	}
	return err
}

// reach completes the options for an app, and refuses what cannot be used.
func (a *API) reach(app App, o *WalkOptions) (web webapp.App, err error) {
	if app.Start == "" && app.URL == "" {
		return web, Refuse("usage", "Add it again with --start or --url.", "The app %s has no way to be reached.", app.Name)
	}
	if web.Limits, err = o.limits(); err != nil {
		return web, err
	}
	if web.Session.Rules, err = o.rules(cmp.Or(app.URL, "http://localhost")); err != nil {
		return web, err
	}
	origin := web.Session.Rules.Origin
	for _, start := range append([]string{origin.String()}, o.StartURLs...) {
		u, err := origin.Parse(start)
		if err != nil || !web.Session.Rules.Own(u) {
			return web, Refuse("usage", "Give a path, such as /admin.", "The start address %q is not of the app's origin.", start)
		}
		web.Starts = append(web.Starts, walk.Relative(u))
	}
	if web.Session.Browser, err = browser.Find(o.Browser); err != nil {
		return web, Refuse("no_browser", "Install Chromium (apt install chromium), or name its program with --browser.",
			"No Chromium was found.")
	}
	// The browser must reach the view, so that keeps its network.
	o.Command, o.Dir, o.Home, o.Allow, o.Offline = app.Start, app.Dir, a.home, append(app.Allow, o.Allow...), false
	o.Owner = app.Owner
	tell := o.Progress
	web.Session.Notify = func(message string) {
		if tell != nil {
			tell(Event{Step: "walk", Message: message})
		}
	}
	return web, nil
}

var (
	headerLine  = regexp.MustCompile("^([\\w!#$%&'*+.^`|~-]+): *([^\\r\\n\\x00]*)$")
	requestRule = regexp.MustCompile(`^[A-Za-z]+ /\S*$`)
)

func (o WalkOptions) limits() (walk.Limits, error) {
	l := walk.Limits{States: cmp.Or(o.MaxStates, 200), Depth: cmp.Or(o.MaxDepth, 10), Time: cmp.Or(o.MaxTime, 5*time.Minute)}
	if l.Tabs = cmp.Or(o.Tabs, 4); l.States < 1 || l.States > 10_000 || l.Depth < 1 || l.Time < 0 || l.Tabs < 1 || l.Tabs > 8 {
		return l, Refuse("usage", "--max-states takes 1 to 10000, --max-depth 1 or more, and --tabs 1 to 8.",
			"A limit of the walk cannot be used.")
	}
	return l, nil
}

func (o WalkOptions) rules(address string) (r browser.Rules, err error) {
	r = browser.Rules{Headers: http.Header{}, Writes: o.AllowWrites, Allowed: o.AllowRequests, Offline: o.Offline}
	if r.Account = (browser.Account{User: o.LoginUser, Password: o.LoginPassword}); (o.LoginUser == "") != (o.LoginPassword == "") {
		return r, Refuse("usage", "Set both, or neither.", "Only one of %s and %s is set.", browser.UserVariable, browser.PasswordVariable)
	}
	for _, line := range o.Headers {
		m := headerLine.FindStringSubmatch(strings.TrimSpace(line))
		if m == nil {
			return r, Refuse("usage", `Write it on one line, as "Name: value".`, "A --header cannot be used.")
		}
		r.Headers.Add(m[1], m[2])
	}
	for _, rule := range o.AllowRequests {
		if !requestRule.MatchString(rule) {
			return r, Refuse("usage", `Write it as "POST /api/search".`, "--allow-request %q cannot be used.", rule)
		}
	}
	if o.StorageState != "" {
		if r.Login, err = readLogin(o.StorageState); err != nil {
			return r, Refuse("usage", "Save one with: npx playwright codegen --save-storage=FILE",
				"The login in %s cannot be read: %v.", o.StorageState, err)
		}
	}
	r.Origin, err = webAddress(address)
	return r, err
}

func readLogin(file string) (*browser.Login, error) {
	if info, err := os.Stat(file); err == nil && (!info.Mode().IsRegular() || info.Size() > maxLogin) {
		return nil, errors.New("it is not a file of at most 8 MiB")
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return browser.ParseLogin(text)
}

// Diff sorts the findings of two walks, by their ids.
func (a *API) Diff(ctx context.Context, baseline, current string) (*WalkDiff, error) {
	var walks [2]*Walk
	for i, name := range []string{baseline, current} {
		var err error
		if walks[i], err = a.StoredWalk(ctx, name); err != nil {
			return nil, err
		}
	}
	earlier, err := store.WalksBefore[*Walk](ctx, a.store, current)
	return walk.Compare(walks[0], walks[1], earlier), err
}

// StoredWalk returns a walk by its id.
func (a *API) StoredWalk(ctx context.Context, name string) (*Walk, error) {
	w, err := store.Walk[*Walk](ctx, a.store, name)
	return w, notFound(err, "walk "+name, "The summary of a walk")
}
