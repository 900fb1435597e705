package lang

import (
	"bytes"
	"context"
	"path"
	"slices"

	"github.com/darn/darn/internal/base/source"
)

// UsualTests returns what runs the tests around a file of this language, if there are any.
func (p *Pack) UsualTests(ctx context.Context, site Site, file string) (Task, bool) {
	if !p.hasTests(site.Project, file) {
		return Task{}, false
	}
	task := Task{Dir: site.Dir}
	for dir := file; dir != "." && task.Line == "" && p.Ecosystem.Usual != nil; {
		dir = path.Dir(dir)
		commands := p.Ecosystem.Usual(site.Project, dir)
		if at := slices.IndexFunc(commands, func(c Usual) bool { return !c.Builds }); at >= 0 {
			task = Task{Dir: dir, Line: commands[at].Command}
		}
	}
	if p.Tools.Tests != nil {
		site.Dir = task.Dir
		task.Line = p.Tools.Tests(ctx, site)
	}
	return task, task.Line != ""
}

func (p *Pack) hasTests(project *source.Project, near string) bool {
	const mostParsed = 200
	files := append([]string{near}, p.Neighbours(project, near)...)
	if slices.ContainsFunc(files, p.IsTest) {
		return true
	}
	return p.Tests.InSource != nil && slices.ContainsFunc(files[:min(len(files), mostParsed)], func(file string) bool {
		src := project.Read(file)
		return bytes.Contains(src, []byte("test")) && len(p.Parse(file, src).Tests()) > 0
	})
}
