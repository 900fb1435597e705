package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/host/workspace"
)

// A Delivery is what came of applying an intent.
type Delivery struct {
	Intent  string `json:"intent_id"`
	Mode    string `json:"mode"`
	Success bool   `json:"success"`
	// Restart is "restarted", "not_needed" or "rolled_back".
	Restart string    `json:"restart_status"`
	Applied time.Time `json:"applied_at"`
	// Detail says what went wrong, or else what shows that it went well, such as the address of a pull request.
	Detail string `json:"detail,omitempty"`
	// Warning is what failed after the write, such as saving a record.
	Warning string `json:"warning,omitempty"`
}

// An apply is a delivery under way. It is stored from before anything is changed until its end, so that a crash can be taken back.
type apply struct {
	App    App    `json:"app"` // with the intent's mode
	Intent string `json:"intent"`
	// Changes has paths from the project's root, and the content that the target had.
	Changes []patch.Change `json:"changes"`
	// Run is the one that writes them, in the local mode.
	Run   string   `json:"run"`
	Proof []string `json:"proof"`
}

// A target is where one mode delivers to.
type target interface {
	// rebase returns changes of the app's folder as they are made to the target. It changes nothing.
	rebase(ctx context.Context, changes []patch.Change) ([]patch.Change, error)
	// deliver returns the status of the restart and a detail. After an error, takeBack is called.
	deliver(ctx context.Context) (restart, detail string, err error)
	// takeBack restores the old content, however far deliver has got.
	takeBack(ctx context.Context) error
}

// Apply delivers a file's whole new content, by its path from the app's folder. If the app is not well
// with it, the old content comes back. That is no error: the Delivery says so. vm, if set, must be the app's own.
func (a *API) Apply(ctx context.Context, intent, file string, content []byte, vm string) (*Delivery, error) {
	in, err := a.Intent(ctx, intent)
	if err != nil {
		return nil, err
	}
	app, err := a.registered(ctx, in.App)
	if err != nil {
		return nil, err
	}
	place, err := findPlace(ctx, app.Dir, a.home)
	if err != nil {
		return nil, err
	}
	project, name := source.Open(place.Root), path.Join(place.Dir, file)
	switch {
	case !filepath.IsLocal(file) || !project.Editable(name) || project.Read(name) == nil && !project.Vacant(name):
		return nil, Refuse("bad_path", "Name a file of the app's own, from its folder and through no link.", "%q may not be written.", file)
	case len(content) > source.MaxFileSize:
		return nil, Refuse("too_large", "It takes up to 8 MiB.", "The new content is too large.")
	case vm != "" && vm != app.VM:
		return nil, Refuse("usage", "Register it with darn app add --vm.", "%q is not the VM of %s.", vm, app.Name)
	}
	return a.apply(ctx, app, intent, []patch.Change{{File: name, Old: project.Read(name), New: append([]byte{}, content...)}}, nil)
}

// apply delivers changes. proven is the run that has proven them, or nil.
func (a *API) apply(ctx context.Context, app App, intent string, changes []patch.Change, proven *Result) (*Delivery, error) {
	lock, err := a.awaitLock(ctx, app.Name+".apply")
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if err := a.recoverApp(ctx, app.Name); err != nil {
		return nil, Refuse("conflict", "Make its target reachable, and try again.",
			"An earlier apply to %s is not yet taken back: %v.", app.Name, err)
	}
	in, err := a.Intent(ctx, intent)
	if err != nil {
		return nil, err
	}
	app.Mode = in.Mode
	p := &apply{App: app, Intent: in.ID, Run: id.New("r")}
	if in.Run = ""; proven != nil {
		p.Run, p.Proof, in.Run = proven.Run, proofAndEvidence(proven), proven.Run
	}
	t, file, err := a.targetOf(ctx, p, in, changes[0].File)
	if err != nil {
		return nil, err
	}
	// JSON keeps a text only if it is UTF-8, so the comparison is of what it would keep.
	text := string([]rune(string(changes[0].New)))
	undone := in.Mode == modeLocal && !source.Same(changes[0].Old, changes[0].New)
	if in.Status == "applied" && *in.TargetFile == file && *in.SuggestedPatch == text && !undone {
		return in.Result, nil
	}
	if p.Changes, err = t.rebase(ctx, changes); errors.As(err, new(*Error)) {
		return nil, err
	} else if err != nil {
		return a.finish(ctx, p, in, "failed", "not_needed", err.Error())
	}
	if in.TargetFile, in.SuggestedPatch, in.OriginalCode, in.Outcome = &file, &text, nil, nil; p.Changes[0].Old != nil {
		in.OriginalCode = new(string(p.Changes[0].Old))
	}
	if err := errors.Join(a.saveIntent(ctx, app, in), a.store.BeginApply(ctx, in.ID, app.Owner, p)); err != nil {
		return nil, err
	}
	restart, detail, err := t.deliver(ctx)
	if err == nil {
		return a.finish(ctx, p, in, "applied", restart, detail)
	}
	return a.rollBack(context.WithoutCancel(ctx), t, p, in, err.Error())
}

func (a *API) rollBack(ctx context.Context, t target, p *apply, in *Intent, why string) (*Delivery, error) {
	err := t.takeBack(ctx)
	switch _, pull := t.(*pullTarget); {
	case pull:
		return a.finish(ctx, p, in, "failed", "not_needed", why)
	case err == nil:
		return a.finish(ctx, p, in, "rolled_back", "rolled_back", why)
	case errors.Is(err, errUnwell):
		return a.finish(ctx, p, in, "rolled_back", "rolled_back", why+". "+err.Error())
	}
	// The apply stays on record, to be taken back at the next start.
	in.Status, in.Result = "failed", &Delivery{
		Intent: in.ID, Mode: in.Mode, Restart: "not_needed", Applied: now(),
		Detail: why + ". It could not be taken back yet: " + err.Error(),
	}
	in.Result.Warning = Warning(a.saveIntent(ctx, p.App, in))
	return in.Result, nil
}

// errUnwell marks a failure after the old content has come back.
var errUnwell = errors.New("with the old content the app is not well either")

func unwell(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", errUnwell, err)
}

func (a *API) finish(ctx context.Context, p *apply, in *Intent, status, restart, detail string) (*Delivery, error) {
	detail = Redactor(ctx, p.App.Dir).Text(detail)
	in.Status, in.Result = status, &Delivery{
		Intent: in.ID, Mode: in.Mode, Success: status == "applied", Restart: restart, Applied: now(), Detail: detail,
	}
	// The apply ends last. A crash between the two leaves one that is taken back, and its intent then says so.
	err := a.saveIntent(ctx, p.App, in)
	if err == nil {
		err = a.store.EndApply(context.WithoutCancel(ctx), in.ID)
	}
	if err != nil && in.Result.Success {
		in.Result.Warning, err = Warning(fmt.Errorf("%w; the apply is still on record, so the next start takes it back", err)), nil
	}
	return in.Result, err
}

// recoverApp takes back the applies to an app that did not end. The caller must hold the app's lock.
func (a *API) recoverApp(ctx context.Context, app string) error {
	open, err := store.Applies[*apply](ctx, a.store)
	for _, p := range open {
		if p.App.Name != app {
			continue
		}
		in, err := a.Intent(ctx, p.Intent)
		if err != nil {
			return err
		}
		t, _, err := a.targetOf(ctx, p, in, ".")
		if err != nil {
			return err
		}
		if d, err := a.rollBack(ctx, t, p, in, "The apply was cut off"); err != nil || d.Restart != "rolled_back" && in.Mode != modePull {
			return cmp.Or(err, errors.New(in.Result.Detail))
		}
	}
	return err
}

// Recover takes back the applies that no process is at work on. One whose target cannot be reached stays for the next start.
func (a *API) Recover(ctx context.Context) error {
	open, err := store.Applies[*apply](ctx, a.store)
	for _, p := range open {
		if lock, err := a.lock(p.App.Name + ".apply"); err == nil {
			if free, _ := lock.TryLock(); free {
				_ = a.recoverApp(ctx, p.App.Name)
			}
			lock.Close()
		}
	}
	return err
}

func (a *API) lock(name string) (*flock.Flock, error) {
	return flock.New(filepath.Join(a.home, "apps", name)), os.MkdirAll(filepath.Join(a.home, "apps"), 0o700)
}

func (a *API) awaitLock(ctx context.Context, name string) (*flock.Flock, error) {
	lock, err := a.lock(name)
	if err == nil {
		_, err = lock.TryLockContext(ctx, 25*time.Millisecond)
	}
	return lock, err
}

// targetOf returns where an apply goes, and a file's path from the app's folder.
func (a *API) targetOf(ctx context.Context, p *apply, in *Intent, file string) (target, string, error) {
	place, err := findPlace(ctx, p.App.Dir, a.home)
	if err = cmp.Or(err, p.App.checkMode()); err != nil {
		return nil, "", err
	}
	file, _ = filepath.Rel(place.Dir, file) // both are from the root
	d := targetBase{p, a, in, place}
	return map[string]target{
		modeLocal: &localTarget{d}, modeVM: &vmTarget{d}, modePull: &pullTarget{gitTarget{d}},
		modeProvider: &providerTarget{gitTarget{d}},
	}[p.App.Mode], file, nil
}

// targetBase is what every target knows.
type targetBase struct {
	*apply
	api    *API
	intent *Intent
	place  *workspace.Workspace
}
