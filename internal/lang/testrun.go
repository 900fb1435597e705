package lang

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
)

// A TestRun is the tests that fail, and how to run them.
type TestRun struct {
	Site
	Pack   *Pack
	Report *diag.Report
	// Failure is the error at hand, and Files the files of tests that it may have come from.
	Failure diag.Diagnostic
	Files   []string
}

// TestOf returns the run of the test that has an error. Its Pack is nil if the error does not lead to a file of that test.
func (packs Packs) TestOf(site Site, d diag.Diagnostic) TestRun {
	t := TestRun{Site: site, Failure: d}
	file, _, _ := strings.Cut(strings.ReplaceAll(d.Test, " > ", "::"), "::")
	file, _ = site.Project.Resolve(site.Dir, file)
	for _, frame := range append([]diag.Frame{{Place: diag.Place{File: file}}, {Place: d.Place}}, d.Stack...) {
		pack, asserts := packs.For(frame.File), d.Kind == diag.Assertion && frame.Place == d.Place
		if pack != nil && (pack.IsTest(frame.File) || asserts) && !slices.Contains(t.Files, frame.File) {
			t.Pack, t.Files = pack, append(t.Files, frame.File)
		}
	}
	// A helper may be what reports the failure, or the crash names no test's frame.
	if pack := cmp.Or(t.Pack, packs.For(d.File)); pack != nil && d.Test != "" && !slices.ContainsFunc(t.Files, pack.IsTest) {
		if file := pack.declaring(site.Project, d); file != "" && !slices.Contains(t.Files, file) {
			t.Pack, t.Files = pack, append([]string{file}, t.Files...)
		}
	}
	return t
}

// HasTests reports whether a file is one of tests, or has some among its source.
func (p *Pack) HasTests(project *source.Project, file string) bool {
	return p.IsTest(file) || p.Search.InlineTest != "" && bytes.Contains(project.Read(file), []byte(p.Search.InlineTest))
}

// declaring returns the file that declares a failing test, or "". Of several, the test's id may name the right one or its folder.
func (p *Pack) declaring(project *source.Project, d diag.Diagnostic) (found string) {
	// The id of an example in the documentation begins with its file.
	if file, _, ok := strings.Cut(d.Test, " -"); ok && project.Read(file) != nil {
		return file
	}
	parts := strings.Split(d.Test, "::")
	name, _, _ := strings.Cut(parts[len(parts)-1], "/")
	for _, file := range project.Files() {
		if p.Grammar(file) == "" || !p.HasTests(project, file) || !bytes.Contains(project.Read(file), []byte(" "+name+"(")) {
			continue
		}
		dir, module := path.Dir(file), strings.TrimSuffix(path.Base(file), path.Ext(file))
		if slices.Contains(parts, module) {
			return file
		}
		if found == "" || dir == "." && !strings.HasSuffix(parts[0], path.Dir(found)) || strings.HasSuffix(parts[0], "/"+dir) {
			found = file
		}
	}
	return found
}

// Call returns the command's call of one of the pack's runners, and that runner or nil.
func (t TestRun) Call() (script.Call, *TestRunner) {
	for _, call := range t.Calls() {
		if runner := (Packs{t.Pack}).RunnerOf(call.Args); runner != nil {
			return call, runner
		}
	}
	return script.Call{}, nil
}

// Rigging returns the arguments that the runner gets in a rig.
func (t TestRun) Rigging() []string {
	if _, runner := t.Call(); runner != nil {
		return runner.Rigging
	}
	return nil
}

// Line returns a shell line that runs the tests, or only the one at hand where the runner can do that.
// It leaves out what else the command does, since a linter would refuse a rig.
func (t TestRun) Line(alone bool, more ...string) string {
	call, runner := t.Call()
	words := call.Words
	if alone {
		words = t.Alone(runner, call)
	}
	if runner == nil || strings.Contains(call.Feed, "|") || t.builds() {
		whole := t.Command
		if before, isLast := strings.CutSuffix(whole, strings.Join(call.Words, " ")); isLast {
			whole = before + strings.Join(words, " ")
		}
		return "(cd " + shell.Join(t.Dir) + " && " + whole + "\n)"
	}
	return lineOf(call, strings.TrimSpace(strings.Join(words, " ")+" "+shell.Join(more...)))
}

// Alone returns the words of a runner's call for the test at hand. They are the call's own if that cannot be chosen.
func (t TestRun) Alone(runner *TestRunner, call script.Call) []string {
	if runner != nil && runner.Alone != nil && t.Failure.Test != "" {
		if words := runner.Alone(call, t); words != nil {
			return words
		}
	}
	return call.Words
}

// FilesFrom returns the paths from a folder to the files of the test at hand, or none if it may be in many.
// Loading a file of tests mostly takes longer than to run them.
func (t TestRun) FilesFrom(dir string) (paths []string) {
	for _, file := range t.Files {
		if way, err := filepath.Rel(dir, file); err == nil && len(t.Files) <= 3 && t.Pack.IsTest(file) && t.Project.Read(file) != nil {
			paths = append(paths, way)
		}
	}
	return paths
}

// RunsAlone reports whether the test at hand can be run without the others.
func (t TestRun) RunsAlone() bool { return t.Line(true) != t.Line(false) }

func lineOf(call script.Call, words string) string {
	return "(cd " + shell.Join(call.Dir) + " && " + packagesOnPath + call.Feed + words + ")"
}

// TestsAlone returns a shell line, for the project's root, that makes only the command's calls of test runners.
// It is "" if there are none, or if they need the other steps.
func (s Site) TestsAlone(packs Packs) string {
	var lines []string
	for _, call := range s.Calls() {
		for _, pack := range packs {
			if (Packs{pack}).RunnerOf(call.Args) == nil {
				continue
			}
			if strings.Contains(call.Feed, "|") || (TestRun{Site: s, Pack: pack}).builds() {
				return ""
			}
			lines = append(lines, lineOf(call, strings.Join(call.Words, " ")))
		}
	}
	return strings.Join(lines, " && ")
}

// builds reports whether the tests run what an earlier step of the command writes.
func (t TestRun) builds() bool { return t.Pack.Search.Builder != nil && t.Runs(t.Pack.Search.Builder) }

// Some returns a shell line that runs little but some tests, and goes on after a failure. It is the whole command
// where no runner can choose them.
func (t TestRun) Some(files, names []string) string {
	call, runner := t.Call()
	calls := slices.DeleteFunc(t.Calls(), func(c script.Call) bool { return Packs{t.Pack}.RunnerOf(c.Args) == nil })
	if len(calls) != 1 || strings.Contains(call.Feed, "|") || t.builds() {
		return "(cd " + shell.Join(t.Dir) + " && " + t.Command + "\n)"
	}
	call.Words = runner.GoingOn(call)
	if runner.Some != nil && len(names) > 0 {
		if words := runner.Some(call, files, names); words != nil {
			call.Words = words
		}
	}
	return lineOf(call, strings.Join(call.Words, " "))
}
