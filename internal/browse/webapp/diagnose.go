package webapp

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/browse/walk"
	"github.com/darn/darn/internal/host/sandbox"
)

var failed = sandbox.Outcome{Exit: 1}

// diagnose maps a finding to the source: by its stack, the server's log, its address or its element.
func (c *Check) diagnose(project *source.Project, f walk.Finding, log []string) diag.Diagnostic {
	d := diag.Diagnostic{Tool: "browser", Kind: diag.Crash, Type: f.Category, Message: f.Message, AtRunTime: true}
	var clues []string
	switch {
	case f.Category == walk.ConsoleError:
		// The browser's errors are those of Node, and are read as such.
		log = []string{f.Message}
		for _, at := range f.Frames {
			log = append(log, fmt.Sprintf("    at call (%s:%d:%d)", filepath.Join(project.Root(), at.File), at.Line, at.Column))
		}
	case f.Kind == walk.NotFound:
		// A router may keep the address after the #.
		route := walk.Route(f.URL)
		d.Kind, d.Name, clues, log = diag.Wiring, route, []string{route}, nil
	case f.Kind != "":
		if log = nil; len(f.Trail) > 0 {
			clues = []string{f.Trail[len(f.Trail)-1].Label}
		}
	case f.Category == walk.DeadButton:
		d.Kind, d.Hints, log = diag.Wiring, f.Names, nil
		if clues = slices.Clone(f.Names); len(f.Trail) > 0 {
			clues = append(clues, f.Trail[len(f.Trail)-1].Label)
		}
	case f.NetworkURL != nil:
		u, _ := url.Parse(*f.NetworkURL) // the browser has asked for it
		if clues = []string{u.Path, strings.TrimPrefix(u.Path, "/"), path.Base(u.Path)}; f.Status < 500 {
			d.Kind, d.Name, log = diag.Wiring, u.Path, nil
		}
	}
	if log != nil {
		read := c.app.Start.Read(project, log, func(string) [][]byte { return nil }, failed)
		if i := slices.IndexFunc(read.Diagnostics, func(d diag.Diagnostic) bool { return d.File != "" && d.Kind != diag.Unknown }); i >= 0 {
			return read.Diagnostics[i]
		}
	}
	if len(f.Frames) > 0 {
		d.Place = diag.Place{File: f.Frames[0].File, Line: f.Frames[0].Line}
	}
	for _, clue := range clues {
		if at := mention(project, clue, d.File); at.File != "" {
			d.Place = at
			break
		}
	}
	return d
}

// mention returns the first place at which a text stands and no word goes on from it, in one file if it does there.
func mention(project *source.Project, text, first string) diag.Place {
	whole := regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(text, "")) + `(\W|$)`)
	for _, file := range append([]string{first}, project.Files()...) {
		if at := whole.FindIndex(walk.Text(project, file)); at != nil && len(text) > 1 {
			line, column := source.Position(project.Read(file), at[0])
			return diag.Place{File: file, Line: line, Column: column}
		}
	}
	return diag.Place{}
}
