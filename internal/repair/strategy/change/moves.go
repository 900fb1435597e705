package change

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
)

// renamesModule reports whether a delta touches a manifest or a clause that names a package.
func renamesModule(d *delta.Delta) bool {
	return slices.ContainsFunc(d.Changes, func(c patch.Change) bool {
		return c.Old != nil && c.New != nil && moduleClause.FindString(string(c.Old)) != moduleClause.FindString(string(c.New))
	})
}

var moduleClause = regexp.MustCompile(`(?m)^(module|package) +[\w./-]+`)

// moves mends the imports of the code that has moved, and those that lead to it.
func (f *follower) moves() (edits patch.Patch) {
	if f.done["moves"] {
		return nil
	}
	f.done["moves"] = true
	clues := []string{"package "} // a renamed package may be known by any word
	if !renamesModule(f.Delta) {
		clues = f.clues()
	}
	for _, pack := range f.Packs {
		for _, file := range f.mentioning(pack, clues...) {
			edits = edits.With(pack.Follow.Relink(&lang.ErrorSite{Site: f.Site, File: file}, f.Moves)...)
		}
	}
	for _, now := range slices.Sorted(maps.Values(f.Files)) {
		if file := f.file(now); file != nil && len(edits.In(now)) == 0 {
			edits = edits.With(file.Pack.Follow.Relink(&lang.ErrorSite{Site: f.Site, File: file}, f.Moves)...)
		}
	}
	if edits = edits.With(f.paths()...); len(edits) == 0 {
		return nil
	}
	for _, old := range slices.Sorted(maps.Keys(f.Files)) {
		f.because("moves %s to %s", old, f.Files[old])
	}
	for _, m := range f.Names {
		f.because("moves %s to %s", m.Name, m.To)
	}
	if len(f.reasons) == 0 {
		f.because("renames a package")
	}
	return edits
}

// clues returns words of which a file that needs new imports has at least one.
func (f *follower) clues() (words []string) {
	for old := range f.Files {
		words = append(words, strings.TrimSuffix(path.Base(old), path.Ext(old)), path.Base(path.Dir(old)))
	}
	for _, m := range f.Names {
		words = append(words, m.Name)
	}
	return words
}

// paths follows a moved file in the build's own lists, and on the lines at which an error names it.
func (f *follower) paths() (edits patch.Patch) {
	for _, old := range slices.Sorted(maps.Keys(f.Files)) {
		replace := func(file string, start, end int, old, now string) {
			name := regexp.MustCompile(`(?:^|[^\w.-])(` + regexp.QuoteMeta(old) + `)\b`)
			for _, m := range name.FindAllSubmatchIndex(f.Project.Read(file)[start:end], -1) {
				edits = edits.With(patch.Edit{File: file, Start: start + m[2], End: start + m[3], Text: now})
			}
		}
		for _, file := range f.Project.Files() {
			if slices.ContainsFunc(f.Packs, func(p *lang.Pack) bool { return slices.Contains(p.Follow.FileLists, path.Base(file)) }) {
				was, now := strings.TrimPrefix(old, path.Dir(file)+"/"), strings.TrimPrefix(f.Files[old], path.Dir(file)+"/")
				object := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) + ".o" }
				replace(file, 0, len(f.Project.Read(file)), was, now)
				replace(file, 0, len(f.Project.Read(file)), object(was), object(now))
			}
		}
		for _, d := range f.Report.Diagnostics {
			if d.Kind == diag.Path && path.Base(d.Name) == path.Base(old) && d.File != "" {
				start, end := source.Line(f.Project.Read(d.File), d.Line)
				if replace(d.File, start, end, old, f.Files[old]); path.Dir(old) == path.Dir(f.Files[old]) {
					replace(d.File, start, end, path.Base(old), path.Base(f.Files[old]))
				}
			}
		}
	}
	return edits
}

// imports brings in a name that has moved or has a new owner, where it used to be in scope.
func (f *follower) imports() (edits patch.Patch) {
	need := func(file *lang.File, d diag.Diagnostic) {
		key := "import " + file.Path + " " + d.Name
		if f.done[key] || file.Pack.Names.Import == nil {
			return
		}
		if proposals := file.Pack.Names.Import(f.ctx, &lang.ErrorSite{Site: f.Site, File: file, Error: d}); len(proposals) > 0 {
			f.done[key], edits = true, edits.With(proposals[0].Patch...)
		}
	}
	for _, m := range f.Names {
		file := f.file(m.From)
		if file == nil || !file.Pack.Names.Dynamic || file.Declared(m.Name, file.Root).Name != nil {
			continue
		}
		for _, n := range file.Uses(m.Name, file.Root) {
			if !lang.IsMember(n) && !isLabel(n) && file.Declared(m.Name, n).Name == nil && delta.Import(file, n) == nil {
				need(file, diag.Diagnostic{Place: diag.Place{File: m.From, Line: n.Line()}, Kind: diag.Undefined, Name: m.Name})
				f.because("moves %s to %s", m.Name, m.To)
			}
		}
	}
	for _, d := range f.errors {
		moved := slices.ContainsFunc(f.Names, func(m lang.Moved) bool { return m.Name == d.Name }) ||
			slices.ContainsFunc(f.Renames, func(r delta.Rename) bool { return r.New.Owner == d.Name && r.Old.Owner != d.Name }) ||
			slices.ContainsFunc(slices.Collect(maps.Values(f.Files)), func(file string) bool {
				pack := f.Packs.For(file)
				return file == d.File || pack != nil && pack.Follow.FilePerType && path.Base(file) == d.Name+path.Ext(file)
			})
		inSignature := slices.ContainsFunc(f.Signatures, func(s delta.Signature) bool {
			return hasWord(lang.ParamList(s.New.Node).Text()+" "+s.NowResult, d.Name)
		})
		if file := f.file(d.File); file != nil && d.Kind == diag.Undefined && (moved || inSignature) {
			if need(file, d); moved {
				f.because("moves %s", d.Name)
			}
		}
	}
	return edits
}
