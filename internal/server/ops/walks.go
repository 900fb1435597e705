package ops

import (
	"context"
	"net/url"
	"strings"

	"github.com/darn/darn/internal/app"
)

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

type walksArgs struct {
	Severity severity `json:"severity,omitempty" jsonschema:"only those with such a finding, or with none"`
	listArgs
}

type walkList struct {
	Walks []app.WalkEntry `json:"walks"`
	more
}

func (c *call) listWalks(ctx context.Context, in walksArgs) (list walkList, err error) {
	list.Walks, list.Cursor, err = c.api.Walks(ctx, in.page(), c.filter(in.listArgs, string(in.Severity)))
	return list, err
}

type diffArgs struct {
	Baseline recordID `json:"baseline_walk_id" jsonschema:"the earlier walk"`
	oneWalk
}

func (c *call) diffWalks(ctx context.Context, in diffArgs) (*app.WalkDiff, error) {
	return c.api.Diff(ctx, string(in.Baseline), string(in.Walk))
}
