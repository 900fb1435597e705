package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"os"

	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/base/redact"
)

// label notes what a new task is about, from the arguments that have been admitted. A record that cannot be read
// leaves the label empty, and the work itself then says why.
func (c *call) label(ctx context.Context, t *record.Task) {
	var in struct {
		App     string `json:"app_name"`
		Command string `json:"command"`
		URL     string `json:"git_url"`
		Run     string `json:"run_id"`
		Finding string `json:"finding_id"`
		Walk    string `json:"walk_id"`
		Intent  string `json:"intent_id"`
	}
	_ = json.Unmarshal([]byte(t.Input), &in) // admit wrote it
	t.App, t.Subject = in.App, cmp.Or(in.Finding, in.Run)
	if in.Command != "" {
		t.Command = redact.New(os.Environ(), "").Text(in.Command)
	}
	switch {
	case in.URL != "":
		t.App, _ = c.appOfRepository(ctx, in.URL)
	case in.Finding != "":
		if f, err := c.api.Finding(ctx, in.Finding); err == nil {
			t.App = f.App
		}
	case in.Run != "":
		if run, err := c.api.RunDetail(ctx, in.Run); err == nil {
			t.App, t.Command = run.App, run.Command
		}
	case in.Walk != "":
		if w, err := c.api.StoredWalk(ctx, in.Walk); err == nil {
			t.App = w.App
		}
	case in.Intent != "":
		if intent, err := c.api.Intent(ctx, in.Intent); err == nil {
			t.App = intent.App
		}
	}
}
