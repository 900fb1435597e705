package lang

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/source"
)

// A UsualCommand is the command with which a project that has some manifest is usually checked.
type UsualCommand struct {
	Manifest string
	Holds    string // a text at the start of one of its lines, if it must have one
	Line     string
	// Rank decides between the manifests of several languages in one folder. The lowest wins.
	Rank int
	// Builds is true if the command runs no tests.
	Builds bool
}

// Usual returns the command that the manifests in a folder call for, or "".
func (packs Packs) Usual(project *source.Project, dir string) string {
	var fitting []UsualCommand
	for _, pack := range packs {
		fitting = append(fitting, pack.usual(project, dir)...)
	}
	if fitting == nil {
		return ""
	}
	return slices.MinFunc(fitting, func(a, b UsualCommand) int { return a.Rank - b.Rank }).Line
}

func (p *Pack) usual(project *source.Project, dir string) []UsualCommand {
	if p.Tools.Usual == nil {
		return nil
	}
	return slices.DeleteFunc(p.Tools.Usual(project, dir), func(c UsualCommand) bool {
		manifest := project.Read(path.Join(dir, c.Manifest))
		return manifest == nil || !strings.Contains("\n"+strings.TrimPrefix(string(manifest), source.BOM), "\n"+c.Holds)
	})
}

// UsualTests returns what runs the tests around a file of this language, if there are any.
func (p *Pack) UsualTests(ctx context.Context, site Site, file string) (Task, bool) {
	if !p.hasTests(site.Project, file) {
		return Task{}, false
	}
	task := Task{Dir: site.Dir}
	for dir := file; dir != "." && task.Line == ""; {
		dir = path.Dir(dir)
		commands := p.usual(site.Project, dir)
		if at := slices.IndexFunc(commands, func(c UsualCommand) bool { return !c.Builds }); at >= 0 {
			task = Task{Dir: dir, Line: commands[at].Line}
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

// Always returns a Tools.Usual whose commands are the same in every project.
func Always(rank int, commands ...UsualCommand) func(*source.Project, string) []UsualCommand {
	for i := range commands {
		commands[i].Rank = rank
	}
	return func(*source.Project, string) []UsualCommand { return slices.Clone(commands) }
}
