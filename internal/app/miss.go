package app

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/automaton"
	"github.com/darn/darn/internal/repair/engine"
)

// Limits on the explanation.
const (
	maxRuledOut = 8
	maxSaid     = 600
)

// explainMiss tells what a person needs to go on from where darn gave up.
func (r *run) explainMiss(result *Result, o *engine.Outcome) {
	isLeft := func(b *engine.Bug) bool { return b.Phase != automaton.Done && b.HandOver == nil }
	// The bug that the cause tells of comes first.
	at := slices.IndexFunc(o.Bugs, func(b *engine.Bug) bool {
		return isLeft(b) && b.Diagnostics[0].Is(diag.Group(o.Last.Report.Diagnostics)[0][0])
	})
	if at < 0 {
		at = slices.IndexFunc(o.Bugs, isLeft)
	}
	if at < 0 || !slices.Contains([]string{"noop", "no_improvement", "cycle", "max_attempts", "budget", "provider"}, result.StopReason) {
		return
	}
	bug, said := o.Bugs[at], ""
	for _, round := range o.Rounds {
		if round.Bug != bug {
			continue
		}
		if result.RuledOut = append(result.RuledOut, round.Tried...); round.Answer != nil {
			said = strings.Join(strings.Fields(round.Answer.Said), " ")
		}
	}
	if result.RuledOut = result.RuledOut[max(len(result.RuledOut)-maxRuledOut, 0):]; o.Screened > 0 {
		result.RuledOut = append(result.RuledOut, fmt.Sprintf("None of %d small edits of the suspect lines cures it.", o.Screened))
	}
	if step := r.upgradeStep(bug.Diagnostics[0]); step != "" {
		result.Steps = append(result.Steps, step)
	}
	if suspects := result.Bugs[at].Suspects; len(suspects) > 0 {
		result.Steps = append(result.Steps, fmt.Sprintf("Look at %s:%d first.", suspects[0].File, suspects[0].Line))
	}
	if said != "" {
		result.Steps = append(result.Steps, fmt.Sprintf("The model's own account, which nothing has checked: %.*s", maxSaid, said))
	}
	if r.RepairMode == "deterministic" && r.Adapter == nil {
		result.Steps = append(result.Steps, "A model may get further: --repair-mode claude, openai or agent.")
	}
}

var versioned = regexp.MustCompile(`([@\w./:-]*[A-Za-z][\w-]*)["']?\s*[:=~^<> ]+[{ ]*(?:version = )?["']?[~^=<>]*(v?\d+\.[\w.-]+)`)

// upgradeStep names a dependency that the user has upgraded and that the failing file uses, or returns "".
func (r *run) upgradeStep(d diag.Diagnostic) string {
	manifests := lang.Gather(all.Packs, func(p *lang.Pack) []string { return p.Ecosystem.Manifests })
	for work := range r.work.All {
		for _, c := range work.Changes {
			if !slices.Contains(manifests, path.Base(c.File)) {
				continue
			}
			was := map[string]string{}
			for _, m := range versioned.FindAllStringSubmatch(string(c.Old), -1) {
				was[m[1]] = m[2]
			}
			for _, m := range versioned.FindAllStringSubmatch(string(c.New), -1) {
				code := strings.ToLower(strings.ReplaceAll(string(work.Now.Read(d.File)), "_", "-"))
				if name, old := m[1], was[m[1]]; old != "" && old != m[2] && name != "version" &&
					name != "go" && strings.Contains(code, strings.ToLower(name)) {
					return fmt.Sprintf("Your change takes %s from %s to %s. Its changelog or migration guide for "+
						"those versions should say what %s must do now%s.",
						name, old, m[2], d.File, guide(work.Now.Read, path.Join(path.Dir(c.File), "node_modules", name)))
				}
			}
		}
	}
	return ""
}

// guide points to the notes that a package has installed, if it has.
func guide(read func(string) []byte, dir string) string {
	for _, name := range []string{"MIGRATION.md", "MIGRATING.md", "UPGRADING.md", "CHANGELOG.md", "History.md"} {
		if file := path.Join(dir, name); read(file) != nil {
			return ": see " + file
		}
	}
	return ""
}
