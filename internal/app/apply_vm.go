package app

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/deliver/deploy"
)

// A vmTarget is the app's copy in a virtual machine.
type vmTarget struct{ targetBase }

// each calls do for each change, with its path in the guest's root.
func (t *vmTarget) each(changes []patch.Change, do func(vm deploy.VM, file string, c *patch.Change) error,
	then func(deploy.VM) error) error {
	app := t.App
	slug := cmp.Or(app.Slug, app.Name)
	vm := deploy.VM{
		Agent: &deploy.Agent{Socket: app.AgentSocket, Domain: app.VM}, Root: cmp.Or(app.VMRoot, "/opt/of-apps/"+slug),
		Unit:   cmp.Or(app.Unit, "of-app-"+slug+".service"),
		Health: app.healthAt(app.URL), Wait: app.wait(),
	}
	defer vm.Close()
	for i := range changes {
		file, err := filepath.Rel(t.place.Dir, changes[i].File)
		if err == nil && !filepath.IsLocal(file) {
			err = deploy.ErrOutside
		}
		if err == nil {
			err = do(vm, file, &changes[i])
		}
		if err != nil {
			return err
		}
	}
	return then(vm)
}

func (t *vmTarget) rebase(ctx context.Context, changes []patch.Change) ([]patch.Change, error) {
	err := t.each(changes, func(vm deploy.VM, file string, c *patch.Change) error {
		there, err := vm.Read(ctx, file)
		// A caller's content is the whole file. The engine's is an edit, which must not undo what only the guest has.
		if made, ok := c.Onto(there); t.Proof != nil && err == nil {
			if c.New = made.New; !ok {
				return errors.New("the patch does not fit " + file + " as it is in the VM")
			}
		}
		c.Old = there
		return err
	}, func(deploy.VM) error { return nil })
	if errors.Is(err, deploy.ErrOutside) {
		return nil, Refuse("bad_path", "Name a file of the app's own, through no link.", "The path may not be written in the VM: %v.", err)
	}
	return changes, err
}

func (t *vmTarget) deliver(ctx context.Context) (restart, detail string, err error) {
	return "restarted", "The unit is active, and the health check answers 200.",
		t.each(t.Changes, func(vm deploy.VM, file string, c *patch.Change) error { return vm.Write(ctx, file, c.New) },
			func(vm deploy.VM) error { return vm.Restart(ctx) })
}

func (t *vmTarget) takeBack(ctx context.Context) error {
	return t.each(t.Changes, func(vm deploy.VM, file string, c *patch.Change) error {
		// What someone else has put there since stays.
		there, err := vm.Read(ctx, file)
		if err != nil || !source.Same(there, c.New) && !source.Same(there, c.Old) {
			return err
		}
		return vm.Write(ctx, file, c.Old)
	}, func(vm deploy.VM) error { return unwell(vm.Restart(ctx)) })
}
