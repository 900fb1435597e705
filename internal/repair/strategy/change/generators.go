package change

import (
	"bytes"
	"context"
	"maps"
	"path"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

// maxRead is how many of the project's files are read in a search of them all.
const maxRead = 5000

// generators runs the project's generators, and keeps what they write.
func generators(ctx context.Context, p *strategy.Problem) (candidates []strategy.Candidate) {
	d := p.First()
	inGenerated := d.File != "" && lang.Generated(d.File, p.Project.Read(d.File))
	if d.Kind == diag.Syntax && !inGenerated {
		return nil
	}
	propose := func(line string, changes []patch.Change) {
		if len(changes) > 0 {
			why := "What `" + line + "` generates was out of date: " + listed(changes) + "."
			candidates = append(candidates, strategy.Candidate{
				Patch: patch.From(changes), Why: why, ByTool: true, Cost: float64(len(candidates)),
				Evidence: unlessRestored(p, changes, evidence.For(evidence.Tool, "The project's own generator wrote it.")),
			})
		}
	}
	if script.AsksGit(p.Calls()) != nil {
		propose(p.Command, written(ctx, p.Site, p.Project, lang.Task{Dir: p.Dir, Line: p.Command}))
	}
	// They write the same until their inputs change, which a patch seldom does.
	if p.Once("generators") || inGenerated {
		for _, task := range findGenerators(p) {
			if answer, err := p.Do(ctx, task); err == nil && answer.Exit == 0 && len(candidates) < 2 {
				propose(task.Line, answer.Left.Since(p.Project))
			}
		}
	}
	if inGenerated && d.Stage() < diag.StageRun {
		note := diag.Note{File: d.File, Line: d.Line, Message: d.Message}
		why := d.File + " is generated, so it is not edited. Mend what it is made from, and run its generator."
		candidates = append(candidates, strategy.HandOver(why, []diag.Note{note}, nil))
	}
	return candidates
}

// unlessRestored objects where a generator only wipes out what the user wrote into its output by hand.
func unlessRestored(p *strategy.Problem, changes []patch.Change, e evidence.Evidence) evidence.Evidence {
	latest := p.Work.Latest()
	for _, c := range changes {
		if latest != nil && c.Old != nil && bytes.Equal(c.New, latest.Base.Read(c.File)) && lang.Generated(c.File, c.Old) {
			return e.But(evidence.TakesBack, "The generator overwrites your own edit of %s.", c.File)
		}
	}
	return e
}

var (
	generates = regexp.MustCompile(`(?i)^(\w+[:_-])?((re)?gen(erate)?|codegen|protos?)([:_-][\w:-]+)?$`)
	fileName  = regexp.MustCompile(`[\w./-]+\.\w+`)
)

// interpreter returns the start of the line that runs a script, or "".
func interpreter(packs lang.Packs, file string) string {
	if pack := packs.For(file); pack != nil {
		return pack.Tools.Interpreters[path.Ext(file)]
	}
	return map[string]string{".sh": "bash"}[path.Ext(file)]
}

// findGenerators looks at the language's own directives, at the names of scripts
// and targets, and at the programs that generated files name at their top.
func findGenerators(p *strategy.Problem) (tasks []lang.Task) {
	add := func(more ...lang.Task) {
		for _, t := range more {
			if !slices.Contains(tasks, t) {
				tasks = append(tasks, t)
			}
		}
	}
	for _, pack := range p.Packs {
		if pack.Tools.Generators != nil {
			add(pack.Tools.Generators(p.Project)...)
		}
	}
	files := p.Project.Files()
	var generated []string
	for _, file := range files[:min(len(files), maxRead)] {
		if p.Packs.For(file) != nil && lang.Generated(file, p.Project.Read(file)) {
			generated = append(generated, file)
		}
	}
	if generated == nil {
		return tasks
	}
	for _, dir := range []string{p.Dir, ".", p.Project.Above(generated[0], "package.json")} {
		for _, name := range slices.Sorted(maps.Keys(script.OfPackage(p.Project, dir))) {
			if generates.MatchString(name) {
				add(lang.Task{Dir: dir, Line: "npm run " + name})
			}
		}
		for _, name := range script.Targets(p.Project, dir) {
			if generates.MatchString(name) || slices.Contains(generated, path.Join(dir, name)) {
				add(lang.Task{Dir: dir, Line: "make --always-make " + shell.Join(name)})
			}
		}
	}
	for _, file := range generated {
		head, _, _ := bytes.Cut(p.Project.Read(file), []byte("\n\n"))
		for _, name := range fileName.FindAllString(string(head), 8) {
			for _, dir := range []string{".", path.Dir(file)} {
				program, ok := p.Project.Resolve(dir, name)
				if run := interpreter(p.Packs, name); ok && run != "" && program != file &&
					bytes.Contains(p.Project.Read(program), []byte(path.Base(file))) {
					add(lang.Task{Dir: dir, Line: run + " " + shell.Join(name)})
				}
			}
		}
	}
	return tasks
}
