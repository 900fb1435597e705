package app

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/darn/darn/internal/repair/llm"
	"github.com/darn/darn/internal/repair/research"
	"github.com/darn/darn/internal/repair/strategy"
	"github.com/darn/darn/internal/repair/strategy/model"
	"github.com/darn/darn/internal/repair/strategy/recall"
)

// An Adapter proposes patches when darn's own strategies have run out. What it
// proposes goes through the gate like any other patch.
type Adapter interface {
	// Name is how results call it.
	Name() string
	// Propose makes one attempt. It returns the whole new text of each file that it changes or creates.
	Propose(ctx context.Context, task Task) (files map[string]string, err error)
}

// A Task is one attempt at a bug. All of it is redacted.
type Task struct {
	// Brief tells the failure, the suspect code and what has been tried.
	Brief string
	// File is the one that is most suspect, or "".
	File string
	// Read returns the text of a file, by its path in the project.
	Read func(file string) (string, error)
}

// callerAdapter fits an Adapter to the model strategy.
type callerAdapter struct {
	Adapter
	meter *model.Meter
}

func (p callerAdapter) Propose(ctx context.Context, workspace *model.Workspace) error {
	p.meter.Calls++
	files, err := p.Adapter.Propose(ctx, Task{Brief: workspace.Brief, File: workspace.File, Read: workspace.Read})
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if err == nil {
			err = workspace.Write(file, files[file])
		}
	}
	return err
}

// adapter returns the one that the options choose, or nil.
func (r *run) adapter() model.Adapter {
	link := &llm.Link{Retries: max(r.ProviderRetries, 0), Timeout: r.ProviderTimeout}
	switch {
	case r.RepairMode == "none" || len(r.Strategies) > 0 && !slices.Contains(r.Strategies, "model"):
	case r.Adapter != nil:
		return callerAdapter{r.Adapter, &r.meter}
	case r.RepairMode == "claude":
		return &model.Chat{Called: "claude", Provider: llm.Claude{Link: link, Model: r.Model}, Meter: &r.meter}
	case r.RepairMode == "openai":
		return &model.Chat{Called: "openai", Provider: &llm.OpenAI{Link: link, Model: r.Model}, Meter: &r.meter}
	case r.RepairMode == "sampling":
		return &model.Chat{Called: "sampling", Provider: llm.Sampler(r.sample), Meter: &r.meter, Toolless: true}
	case r.RepairMode == "agent":
		return r.agent()
	}
	return nil
}

func (r *run) sample(ctx context.Context, system, prompt string, maxTokens int) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, r.ProviderTimeout)
	defer cancel()
	return r.Sample(ctx, system, prompt, maxTokens)
}

// model returns nil if none is on.
func (r *run) model(ctx context.Context) *model.Model {
	m := &model.Model{
		Adapter: r.adapter(), Redactor: r.redactor, Researcher: r.researcher(), Alike: r.alike,
		Notes: r.earlier.Corrections.Notes(),
	}
	if m.Adapter == nil {
		return nil
	}
	if r.upgrade.Upgrades != nil {
		m.Upgrade = r.upgradeBrief
	}
	if flaky, _ := r.history.store.Flaky(ctx); len(flaky) > 0 { // without them it only knows less
		m.Notes = append(m.Notes, "These have been flaky in this project, so their failure may mean nothing: "+strings.Join(flaky, ", "))
	}
	return m
}

func (r *run) researcher() *research.Researcher {
	switch {
	case r.Research == "none":
		return nil
	case r.Research == "local" || r.Offline:
		return &research.Researcher{}
	}
	web := &research.Web{
		SearXNG: os.Getenv("DARN_SEARXNG_URL"), Redact: r.redactor.Text,
		Warn: func(message string) { r.Progress(Event{Step: "trial", Message: message}) },
	}
	// Whoever runs their own search server wants no other asked.
	if web.SearXNG == "" {
		web.StackExchange, web.GitHub, web.GitHubToken = "https://api.stackexchange.com/2.3",
			"https://api.github.com", os.Getenv("GITHUB_TOKEN")
	}
	return &research.Researcher{Web: web}
}

// alike returns the diffs of like fixes. Those of other projects are not sent on this one's behalf.
func (r *run) alike(ctx context.Context, p *strategy.Problem) (diffs []string) {
	for _, fix := range recall.Nearest(ctx, r.history.store, p) {
		if fix.Project == r.place.Root && !fix.Undone && len(diffs) < 3 {
			diffs = append(diffs, fix.Failure+"\n"+fix.Diff)
		}
	}
	return diffs
}
