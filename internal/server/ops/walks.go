package ops

import (
	"context"
	"encoding/json"
	"net/url"
	"strings"
	"time"

	"github.com/darn/darn/internal/app"
)

type appEntry struct {
	Name string `json:"app_name"`
	Dir  string `json:"dir,omitempty"`
	URL  string `json:"url,omitempty"`
	Git  string `json:"git,omitempty"`
	Mode string `json:"mode"`
	// Web is true if it can be walked.
	Web bool `json:"web"`
}

type appList struct {
	User string     `json:"user"`
	Apps []appEntry `json:"apps"`
	more
}

func (c *call) listApps(ctx context.Context, in paged) (appList, error) {
	apps, err := c.api.Apps(ctx)
	list, begun := appList{User: c.User, Apps: []appEntry{}}, in.Cursor == ""
	for _, registered := range apps {
		if begun = begun || registered.Name == string(in.Cursor); registered.Owner != c.User || !begun {
			continue
		}
		if len(list.Apps) == in.page().Limit {
			list.Cursor = registered.Name
			break
		}
		list.Apps = append(list.Apps, appEntry{
			Name: registered.Name, Dir: registered.Dir, URL: registered.URL, Git: registered.Git, Mode: registered.Mode,
			Web: registered.Start+registered.URL != "",
		})
	}
	return list, err
}

type walkArgs struct {
	App recordID `json:"app_name" jsonschema:"a registered app; list_apps shows them"`
	URL line     `json:"app_url,omitempty" jsonschema:"another page at which to begin: a path, or an address of the app's registered origin"`
	VM  line     `json:"vm_name,omitempty" jsonschema:"if given, it must be the app's registered VM"`
}

func (c *call) walk(ctx context.Context, in walkArgs) (*app.Walk, error) {
	registered, err := c.registered(ctx, in.App)
	if err != nil {
		return nil, err
	}
	if in.VM != "" && string(in.VM) != registered.VM {
		return nil, app.Refuse("usage", "Leave it out, or have it registered with darn app add --vm.",
			"%q is not the VM of %s.", in.VM, registered.Name)
	}
	o, err := c.optionsFor(ctx, registered, repairing{})
	if err != nil {
		return nil, err
	}
	if in.URL != "" {
		given, bad := url.Parse(string(in.URL))
		own, _ := url.Parse(registered.URL) // it was checked when it was registered
		if bad != nil || given.Scheme+given.Host != "" && !strings.EqualFold(given.Scheme+"://"+given.Host, own.Scheme+"://"+own.Host) {
			return nil, app.Refuse("usage", "Give a path, or have the address registered with darn app add --url.",
				"app_url is not of the origin that is registered for %s.", registered.Name)
		}
		o.StartURLs = append(o.StartURLs, given.String())
	}
	return c.api.Walk(ctx, registered.Name, o)
}

type oneWalk struct {
	Walk recordID `json:"walk_id"`
}

func (c *call) getWalk(ctx context.Context, in oneWalk) (*app.Walk, error) {
	return c.api.StoredWalk(ctx, string(in.Walk))
}

type walkEntry struct {
	ID       string         `json:"walk_id"`
	App      string         `json:"app_name"`
	Started  time.Time      `json:"started"`
	States   int            `json:"states"`
	Findings map[string]int `json:"findings" jsonschema:"how many have each severity"`
}

type walkList struct {
	Walks []walkEntry `json:"walks"`
	more
}

func (c *call) listWalks(ctx context.Context, in listArgs) (walkList, error) {
	texts, next, err := c.api.WalkPage(ctx, in.page(), string(in.App))
	list := walkList{[]walkEntry{}, more{next}}
	for _, text := range texts {
		var w app.Walk
		if err := json.Unmarshal(text, &w); err != nil {
			return list, err
		}
		entry := walkEntry{ID: w.ID, App: w.App, Started: w.Started, States: w.States, Findings: map[string]int{}}
		for _, f := range w.Findings {
			entry.Findings[f.Severity]++
		}
		list.Walks = append(list.Walks, entry)
	}
	return list, err
}

type diffArgs struct {
	Baseline recordID `json:"baseline_walk_id" jsonschema:"the earlier walk"`
	oneWalk
}

func (c *call) diffWalks(ctx context.Context, in diffArgs) (*app.WalkDiff, error) {
	return c.api.Diff(ctx, string(in.Baseline), string(in.Walk))
}
