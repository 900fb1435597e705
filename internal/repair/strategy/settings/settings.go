// Package settings repairs slips of syntax in JSON, TOML and YAML. The tool that trips over one seldom says more than
// the file's name, so darn parses the file itself.
package settings

import (
	"context"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/config"
	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/merge"
	"github.com/darn/darn/internal/repair/strategy"
)

// Rules lists the rules that this package's candidates name.
var Rules = []lang.Rule{{Name: "settings-slip", Doc: "Makes the small edit with which a file of JSON, TOML or YAML parses."}}

// maxSize is the length of the longest file that is repaired, in bytes.
const maxSize = 128 << 10

var (
	speaksOfParsing = regexp.MustCompile(`(?i)json|toml|ya?ml|pars(e|ing)\b`)
	// isSample matches the files that tests may keep broken on purpose, and templates, which are no data yet.
	isSample = regexp.MustCompile(`(?i)(^|/)(testdata|fixtures?|templates)/|invalid|broken|malformed|corrupt|bad`).MatchString
)

// Propose yields the repair of each file that does not parse and that the failure may be about, or else hands it over.
func Propose(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	return strategy.Stages(4, func() (candidates []strategy.Candidate) {
		for _, file := range suspects(p) {
			src, format := p.Project.Read(file), config.FormatOf(file)
			_, fault := format.Decode(src)
			if fault == nil || len(src) > maxSize || lang.Generated(file, src) || merge.Conflicts(src) != nil {
				continue
			}
			why := fmt.Sprintf("%s:%d: this is not valid %s: %s", file, fault.Line, format, fault.Message)
			if readings := repair(ctx, format, src); readings != nil {
				best, e := choose(format, readings, p.Work.Base(p.Project).Read(file))
				edits := patch.From([]patch.Change{{File: file, Old: src, New: best.text}})
				candidates = append(candidates, strategy.Candidate{Patch: edits, Why: why + ".", Evidence: e, TryFirst: true})
			} else if strings.Contains(p.Report.Output, path.Base(file)) {
				note := diag.Note{File: file, Line: fault.Line, Message: fault.Message}
				candidates = append(candidates, strategy.HandOver(why, []diag.Note{note}, nil))
			}
		}
		return strategy.By("settings-slip", candidates)
	})
}

// suspects returns the files of data that the output or the failing code names, and those that the user has changed.
func suspects(p *strategy.Problem) []string {
	// A large output is searched for its first bug only.
	const large = 16 << 10
	if p.First().Kind == diag.Assertion || len(p.Report.Output) > large && !p.First().Is(diag.Group(p.Report.Diagnostics)[0][0]) ||
		!speaksOfParsing.MatchString(p.Report.Output) {
		return nil
	}
	texts := []string{p.Report.Output}
	for _, frame := range p.First().Stack {
		texts = append(texts, string(p.Project.Read(frame.File)))
	}
	told := strings.Join(texts, "\n")
	changed := map[string]bool{}
	for d := range p.Work.All {
		for _, c := range d.Changes {
			changed[c.File] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Project.Files()), func(file string) bool {
		return config.FormatOf(file) == "" || isSample(file) ||
			!changed[file] && path.Dir(file) != p.Dir && !strings.Contains(told, path.Base(file))
	})
}

// choose takes the only reading, or else the one that keeps most of what the file said before.
func choose(format config.Format, readings []reading, base []byte) (reading, evidence.Evidence) {
	if len(readings) == 1 {
		return readings[0], evidence.For(evidence.OnlyParse, "Every small edit with which the file parses gives the same values.")
	}
	value, _ := format.Decode(base) // without a base, all readings keep as much
	was := config.Flatten(value)
	lost := func(r reading) int { return len(was.Without(config.Flatten(r.value))) }
	slices.SortStableFunc(readings, func(a, b reading) int { return lost(a) - lost(b) })
	if lost(readings[0]) < lost(readings[1]) {
		return readings[0], evidence.For(evidence.BestParse, "Of the edits that parse, this keeps the most of the file's earlier settings.")
	}
	return readings[0], evidence.Against(evidence.Rival, "Another small edit parses too, and gives other values.")
}
