package names

import (
	"bytes"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// A literal is a string that names a file which is not there, or one of its folders.
type literal struct {
	*lang.File
	node   *tree.Node
	text   string
	wanted string // the file's path in the project
	base   string // the folder from which the text leads there; "" if it is only a folder's name
}

// rightPath corrects the string that names a file which is not there: to a
// file of nearly that name, or of that name in another folder.
func rightPath(ctx context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Error.Kind == diag.Module && s.Pack.Names.Specifier == nil {
		return nil
	}
	files := []*lang.File{s.File}
	for _, frame := range s.Error.Stack {
		if !slices.ContainsFunc(files, func(f *lang.File) bool { return f.Path == frame.File }) && s.Pack.Grammar(frame.File) != "" {
			files = append(files, s.Pack.Parse(frame.File, s.Project.Read(frame.File)))
		}
	}
	for _, f := range files {
		for n := range f.Root.All(s.Pack.Kinds.String...) {
			l := literal{File: f, node: n, text: strings.Trim(n.Text(), "\"'`")}
			if l.text != "" && len(n.Text()) == len(l.text)+2 && len(proposals) < most && ctx.Err() == nil && l.resolve(s) {
				proposals = append(proposals, l.corrections(s)...)
			}
		}
	}
	return proposals
}

// resolve reports whether the literal leads to the file that the error names.
func (l *literal) resolve(s *lang.ErrorSite) bool {
	switch name := s.Error.Name; {
	case filepath.IsAbs(name):
		l.wanted, _ = filepath.Rel(s.Project.Root(), name) // both are absolute
	case s.Error.Kind == diag.Module:
		l.wanted = path.Join(path.Dir(l.Path), name)
	default:
		l.wanted = path.Join(s.Dir, name)
	}
	above, _ := strings.CutSuffix(l.wanted, "/"+path.Clean(l.text))
	for _, base := range []string{path.Dir(l.Path), s.Dir, above} {
		if path.Join(base, l.text) == l.wanted {
			l.base = base
			return true
		}
	}
	return slices.Contains(strings.Split(path.Dir(l.wanted), "/"), l.text)
}

// corrections returns the edits to the files whose paths differ in one part, and then to the file's namesakes.
func (l *literal) corrections(s *lang.ErrorSite) (proposals []lang.Proposal) {
	var namesakes []string
	near := map[[2]string]string{} // by the part as it was typed, and as it is
	for _, file := range s.Project.Files() {
		if s.Error.Kind == diag.Module {
			file = s.Pack.Names.Specifier(l.text, l.wanted, file)
		}
		if typed, meant := differingPart(l.wanted, file); spell.Near(typed, meant) || typed != "" && stem(typed) == stem(meant) {
			near[[2]string{typed, meant}] = file
		} else if file != l.wanted && path.Base(file) == path.Base(l.wanted) {
			namesakes = append(namesakes, file)
		}
	}
	parts := slices.SortedFunc(maps.Keys(near), func(a, b [2]string) int { return strings.Compare(near[a], near[b]) })
	for _, part := range parts[:min(len(parts), most)] {
		typed, meant := part[0], part[1]
		e := s.Typo(typed, meant)
		if s.Error.Kind == diag.Module && stem(typed) == stem(meant) {
			e = evidence.For(evidence.Rule, "Only the extension of %s is wrong.", l.text)
		}
		if s.Error.Kind == diag.Path && e.Has(evidence.RealWords) {
			continue // part2.csv holds other data than part1.csv
		}
		for _, other := range parts {
			if other != part && spell.Distance(other[0], other[1]) <= spell.Distance(typed, meant) {
				e = spell.Ambiguous(e, l.wanted, near[other])
			}
		}
		if l.base != "" {
			proposals = append(proposals, l.proposal(near[part], l.way(near[part]), e))
		} else if typed == l.text {
			proposals = append(proposals, l.proposal(near[part], meant, e))
		}
	}
	for _, file := range namesakes {
		e := evidence.Against(evidence.RealWords, "%s is a proper path, so it may be missing, and %s another file.", l.wanted, file)
		if len(namesakes) == 1 && s.Error.Kind == diag.Module && strings.TrimLeft(l.way(file), "./") == strings.TrimLeft(l.text, "./") {
			e = evidence.For(evidence.Rule, "Only %s has that name, and the path is wrong only in how far up it starts.", file)
		}
		if l.base != "" && file != stem(l.Path) && file != l.Path {
			proposals = append(proposals, l.proposal(file, l.way(file), e))
		}
	}
	return proposals
}

// way returns the path to a file, written as the literal is.
func (l *literal) way(file string) string {
	way, _ := filepath.Rel(l.base, file) // both are relative
	if strings.HasPrefix(l.text, ".") && !strings.HasPrefix(way, "../") {
		return "./" + way
	}
	return way
}

func (l *literal) proposal(file, text string, e evidence.Evidence) lang.Proposal {
	edit := patch.Edit{File: l.Path, Start: l.node.Start + 1, End: l.node.End - 1, Text: text}
	return lang.Proposal{Patch: patch.Patch{edit}, Why: "There is no " + l.wanted + ", and there is " + file + ".", Evidence: e}
}

func stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// differingPart returns the one part in which two paths differ, or "" if there is not just one.
func differingPart(wanted, file string) (typed, meant string) {
	a, b := strings.Split(wanted, "/"), strings.Split(file, "/")
	if len(a) != len(b) || file == "" {
		return "", ""
	}
	for i := range a {
		switch {
		case a[i] == b[i]:
		case typed != "":
			return "", ""
		default:
			typed, meant = a[i], b[i]
		}
	}
	return typed, meant
}

// rightModule corrects a word in a module's name to one of the project's or
// the library's. A package that is just not installed must never be taken for
// another, so only an everyday slip counts, in a name that no manifest lists.
func rightModule(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if strings.HasPrefix(s.Error.Name, ".") || slices.ContainsFunc(s.Pack.Names.Manifests, func(manifest string) bool {
		return strings.Contains(lang.Near(s.Project, s.Path, manifest), s.Error.Name)
	}) {
		return nil
	}
	known := slices.Clone(s.Pack.Names.Modules)
	for _, file := range s.Pack.Neighbours(s.Project, s.Path) {
		known = append(known, strings.Split(stem(file), "/")...)
	}
	start, end := source.Line(s.Src, s.Error.Line)
	for _, typed := range wordsOf(s.Error.Name) {
		at := bytes.Index(s.Src[start:end], []byte(typed))
		if at < 0 || slices.Contains(known, typed) {
			continue
		}
		for _, meant := range s.Neighbours(typed, known) {
			if spell.Slips(typed, meant.Name) > 1 || meant.Has(evidence.RealWords) {
				continue
			}
			edits := patch.Patch{{File: s.Path, Start: start + at, End: start + at + len(typed), Text: meant.Name}}
			for _, n := range s.Uses(typed, s.Root) {
				if n.Start >= end {
					edits = append(edits, s.Replace(n, "%s", meant.Name))
				}
			}
			why := "The module " + typed + " should be " + meant.Name + "."
			proposals = append(proposals, lang.Proposal{Patch: edits, Why: why, Evidence: meant.Evidence})
		}
	}
	return proposals
}
