package app

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/host/store"
)

// An App is a project that is known by a name.
type App struct {
	Name string `json:"name"`
	// Dir is its folder. An app with Git needs none.
	Dir string `json:"dir"`
	// Git is the URL of the repository from which jobs may be fetched. One that ends in "/" stands for all below it.
	Git string `json:"git,omitempty"`
	// Start is the shell line that starts a web app, which must listen on $PORT.
	Start string `json:"start,omitempty"`
	// URL is where it runs. It is walked there if it has no Start, or if fixes are delivered to a VM or a provider.
	URL string `json:"url,omitempty"`
	// Allow names programs that Start may run besides those on the allowlist.
	Allow []string `json:"allow,omitempty"`
	// Owner is the user whose it is; by default "local".
	Owner string `json:"owner"`
	Delivering
}

var (
	appName    = regexp.MustCompile(`^[\pL\pN][\pL\pN_-]*$`)
	gitAddress = regexp.MustCompile(`^(https?://\w[\w.:-]*/|ssh://(\w+@)?\w[\w.:-]*/|file:///|\w+@\w[\w.-]*:)[^\s@]*$`)
)

// isAppName counts the letters itself: a pattern that did would add milliseconds to every start of the program.
func isAppName(name string) bool {
	return utf8.RuneCountInString(name) <= 64 && appName.MatchString(name)
}

// Add registers an app, or replaces the one of that name. It returns the app as it is stored.
func (a *API) Add(ctx context.Context, app App) (App, error) {
	if !isAppName(app.Name) {
		return app, Refuse("usage", "Use up to 64 letters, digits, - and _.", "%q cannot be an app's name.", app.Name)
	}
	if _, err := webAddress(app.URL); app.URL != "" && err != nil {
		return app, err
	}
	if app.Git != "" && !gitAddress.MatchString(app.Git) {
		return App{}, Refuse("usage", "Give one with https://, ssh:// or file://, or as git@host:path. Leave a "+
			"password to git's credential helper.", "The git URL cannot be used.")
	}
	if app.Mode = cmp.Or(app.Mode, modeLocal); app.AgentSocket != "" {
		app.AgentSocket, _ = filepath.Abs(app.AgentSocket) // the folder is found below, or that fails
	}
	if err := app.checkMode(); err != nil {
		return App{}, err
	}
	if app.Owner = cmp.Or(app.Owner, record.Local); app.Git != "" && app.Dir == "" && app.Start == "" && app.URL == "" {
		return app.shown(), a.store.SaveApp(ctx, app.Name, app.Owner, app)
	}
	place, err := findPlace(ctx, app.Dir, a.home)
	if err != nil {
		return app, err
	}
	if app.Start != "" {
		if err := (&harness{Options: Options{Command: app.Start, Allow: app.Allow}, place: place}).allow(); err != nil {
			return app, err
		}
	}
	app.Dir = filepath.Join(place.Root, place.Dir)
	return app.shown(), a.store.SaveApp(ctx, app.Name, app.Owner, app)
}

// Apps returns the apps, by their names.
func (a *API) Apps(ctx context.Context) ([]App, error) {
	apps, err := store.Apps[App](ctx, a.store)
	for i := range apps {
		apps[i] = apps[i].shown()
	}
	return apps, err
}

// Remove forgets an app. Its files and its walks stay.
func (a *API) Remove(ctx context.Context, name string) error {
	return notFound(a.store.RemoveApp(ctx, name), "app "+name, "darn app list")
}

// find returns the app of a name, or one for an address.
func (a *API) find(ctx context.Context, target string) (App, error) {
	if !isAppName(target) {
		u, err := webAddress(target)
		if err != nil {
			return App{}, err
		}
		return App{Name: u.Host, URL: u.String(), Owner: record.Local}, nil
	}
	return a.registered(ctx, target)
}

// App returns a registered app, without its secret.
func (a *API) App(ctx context.Context, name string) (App, error) {
	app, err := a.registered(ctx, name)
	return app.shown(), err
}

func (a *API) registered(ctx context.Context, name string) (App, error) {
	app, err := store.App[App](ctx, a.store, name)
	return app, notFound(err, "app "+name, "darn app list")
}

// webAddress parses an address, and writes its origin as a browser does.
func webAddress(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil {
		return nil, Refuse("usage", "Begin it with http:// or https://, and give a login with --header or --storage-state.",
			"That is neither an app's name nor an address that can be walked.")
	}
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	u.Path = cmp.Or(u.Path, "/")
	return u, nil
}
