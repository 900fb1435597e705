package ops

import (
	"context"

	"github.com/darn/darn/internal/app"
)

type proposeArgs struct {
	Finding recordID     `json:"finding_id"`
	Mode    deliveryMode `json:"mode,omitempty" jsonschema:"how the fix reaches the app; by default as it is registered"`
	Notes   string       `json:"notes,omitempty"`
}

func (c *call) propose(ctx context.Context, in proposeArgs) (*app.Intent, error) {
	return c.api.Propose(ctx, string(in.Finding), string(in.Mode), in.Notes)
}

type intentArgs struct {
	Intent recordID `json:"intent_id"`
}

func (c *call) getIntent(ctx context.Context, in intentArgs) (*app.Intent, error) {
	return c.api.Intent(ctx, string(in.Intent))
}

type applyArgs struct {
	intentArgs
	Content string `json:"patch" jsonschema:"the file's whole new content, not a diff"`
	File    line   `json:"target_file" jsonschema:"its path from the app's root"`
	VM      line   `json:"vm_name,omitempty" jsonschema:"if given, it must be the app's registered VM"`
}

func (c *call) apply(ctx context.Context, in applyArgs) (*app.Delivery, error) {
	d, err := c.api.Apply(ctx, string(in.Intent), string(in.File), []byte(in.Content), string(in.VM))
	// One that was taken back because the server stops is tried again at its next start.
	if err == nil && !d.Success {
		err = ctx.Err()
	}
	return d, err
}

type intentsArgs struct {
	Walk recordID `json:"walk_id,omitempty" jsonschema:"only those of this walk"`
	paged
}

type intentList struct {
	Intents []storedIntent `json:"intents"`
	more
}

func (c *call) listIntents(ctx context.Context, in intentsArgs) (intentList, error) {
	texts, next, err := c.api.IntentPage(ctx, in.page(), string(in.Walk))
	list := intentList{[]storedIntent{}, more{next}}
	for _, text := range texts {
		list.Intents = append(list.Intents, text)
	}
	return list, err
}

type closeArgs struct {
	Finding    recordID   `json:"finding_id"`
	Resolution resolution `json:"resolution"`
	Notes      string     `json:"notes,omitempty"`
	Intent     recordID   `json:"fix_intent_id,omitempty" jsonschema:"the intent that repaired it"`
}

func (c *call) closeFinding(ctx context.Context, in closeArgs) (app.Closure, error) {
	return c.api.CloseFinding(ctx, app.Closure{
		Finding: string(in.Finding), Resolution: string(in.Resolution), Notes: in.Notes, Intent: string(in.Intent),
	})
}

type cycleArgs struct {
	oneWalk
	Baseline    recordID `json:"baseline_walk_id,omitempty" jsonschema:"take only what this walk does not have"`
	MaxFindings count    `json:"max_findings,omitempty" jsonschema:"by default 10"`
	Execute     bool     `json:"execute,omitempty"`
	repairing
}

func (c *call) cycle(ctx context.Context, in cycleArgs) (*app.Cycle, error) {
	w, err := c.getWalk(ctx, in.oneWalk)
	if err != nil {
		return nil, err
	}
	o, err := c.options(ctx, recordID(w.App), in.repairing)
	if err != nil {
		return nil, err
	}
	return c.api.Cycle(ctx, w.ID, app.CycleOptions{
		WalkOptions: o, Baseline: string(in.Baseline), MaxFindings: int(in.MaxFindings), Execute: in.Execute,
	})
}
