package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/host/workspace"
	"github.com/darn/darn/internal/lang/all"
)

// Target returns the app that a walk is of: by its name or its address, or without either the one in a folder.
func (a *API) Target(ctx context.Context, target, dir string) (App, error) {
	if target != "" && target != "." {
		return a.find(ctx, target)
	}
	place, err := findPlace(ctx, dir, a.home)
	if err != nil {
		return App{}, err
	}
	apps, err := store.Apps[App](ctx, a.store)
	if err != nil {
		return App{}, err
	}
	app := App{Dir: filepath.Join(place.Root, place.Dir), Owner: record.Local}
	for _, folder := range []string{app.Dir, place.Root} {
		if at := slices.IndexFunc(apps, func(known App) bool { return known.Dir == folder && known.Start+known.URL != "" }); at >= 0 {
			return apps[at], nil
		}
	}
	project := source.Open(place.Root)
	for dir := place.Dir; app.Start == ""; dir = filepath.Dir(dir) {
		if app.Dir, app.Start = filepath.Join(place.Root, dir), all.Packs.WebApp(project, dir).Start; dir == "." && app.Start == "" {
			return app, Refuse("usage", "Give its address, or register it: darn app add NAME --start COMMAND",
				"No app was named, and nothing here says how one is started.")
		}
	}
	// The name keeps its walks apart from those of another folder.
	name := []rune(cmp.Or(notInName.ReplaceAllString(filepath.Base(app.Dir), ""), "app"))
	app.Name = fmt.Sprintf("%s-%.2x", string(name[:min(len(name), 50)]), sha256.Sum256([]byte(app.Dir)))
	return app, nil
}

var notInName = regexp.MustCompile(`^[^\pL\pN]+|[^\pL\pN_-]`)

// changedLately lists the files that have been edited: since the last commit, or else on the branch, or else by that commit.
func changedLately(ctx context.Context, place *workspace.Workspace) []string {
	for _, revision := range []string{"HEAD", place.Fork(ctx), "HEAD~1"} {
		// Without git there are no such hints.
		if files, _ := place.At(ctx, revision); len(files) > 0 {
			return slices.Collect(maps.Keys(files))
		}
	}
	return nil
}
