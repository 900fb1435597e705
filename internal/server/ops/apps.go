package ops

import (
	"context"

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

func describeApp(a app.App) appEntry {
	return appEntry{Name: a.Name, Dir: a.Dir, URL: a.URL, Git: a.Git, Mode: a.Mode, Web: a.Start+a.URL != ""}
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
		list.Apps = append(list.Apps, describeApp(registered))
	}
	return list, err
}

type appArgs struct {
	App recordID `json:"app_name"`
}

type appDetail struct {
	appEntry
	app.Overview
}

func (c *call) getApp(ctx context.Context, in appArgs) (appDetail, error) {
	registered, err := c.api.App(ctx, string(in.App))
	if err != nil {
		return appDetail{}, err
	}
	overview, err := c.api.Overview(ctx, registered)
	return appDetail{describeApp(registered), overview}, err
}
