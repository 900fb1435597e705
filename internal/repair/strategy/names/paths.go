package names

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// rightPath corrects the string that names a file which is not there: to a
// file of nearly that name, or of that name in another folder.
func rightPath(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	files := []*lang.File{s.File}
	for _, frame := range s.Error.Stack {
		if f := (lang.Packs{s.Pack}).Parse(s.Project, frame.File); f != nil && frame.File != s.Path {
			files = append(files, f)
		}
	}
	for _, f := range files {
		for n := range f.Root.All(s.Pack.Kinds.String...) {
			literal := strings.Trim(n.Text(), "\"'`")
			if wanted, base := resolve(s, f, literal); wanted != "" && len(n.Text()) == len(literal)+2 {
				proposals = append(proposals, nearFiles(s, f, n, wanted, base)...)
			}
		}
	}
	return proposals
}

// resolve returns the path in the project that the error names, and the folder
// from which a literal leads there. It returns "" if the literal does not.
func resolve(s *lang.ErrorSite, f *lang.File, literal string) (wanted, base string) {
	name := s.Error.Name
	switch {
	case literal == "" || s.Error.Kind == diag.Module && literal[0] != '.' && s.Pack.Includers == nil:
		return "", ""
	case filepath.IsAbs(name):
		wanted, _ = filepath.Rel(s.Project.Root(), name) // both are absolute
	case s.Error.Kind == diag.Module:
		wanted = path.Join(path.Dir(f.Path), name)
	default:
		wanted = path.Join(s.Dir, name)
	}
	above, _ := strings.CutSuffix(wanted, "/"+path.Clean(literal))
	for _, base := range []string{path.Dir(f.Path), s.Dir, above} {
		if path.Join(base, literal) == wanted {
			return wanted, base
		}
	}
	// A folder's name may be a string of its own.
	if slices.Contains(strings.Split(path.Dir(wanted), "/"), literal) {
		return wanted, ""
	}
	return "", ""
}

func nearFiles(s *lang.ErrorSite, f *lang.File, n *tree.Node, wanted, base string) (proposals []lang.Proposal) {
	literal := n.Text()[1 : len(n.Text())-1]
	for _, file := range s.Project.Files() {
		if s.Error.Kind == diag.Module {
			file = asImported(s, file, wanted)
		}
		typed, meant := slip(wanted, file)
		moved := typed == "" && file != wanted && path.Base(file) == path.Base(wanted)
		way, err := filepath.Rel(base, file)
		switch {
		case base == "" && typed == literal:
			way = meant
		case base == "" || err != nil || typed == "" && !moved:
			continue
		case strings.HasPrefix(literal, ".") && !strings.HasPrefix(way, "../"):
			way = "./" + way
		}
		p := lang.Propose("There is no "+wanted+", and there is "+file+".", patch.Edit{File: f.Path, Start: n.Start + 1, End: n.End - 1, Text: way})
		if !moved {
			proposals = slices.Insert(proposals, 0, p)
		} else {
			proposals = append(proposals, p)
		}
	}
	return proposals
}

// asImported writes a file's path with the extension that an import gives it, or "" if it is no module.
func asImported(s *lang.ErrorSite, file, wanted string) string {
	stem := strings.TrimSuffix(file, path.Ext(file))
	switch {
	case path.Ext(file) == path.Ext(wanted):
		return file
	case s.Pack.Grammar(file) == "" || s.Pack.Includers != nil || file == s.Path:
		return ""
	case s.Pack.Grammar(wanted) != "" && strings.Contains(path.Ext(file), "t"):
		return stem + path.Ext(wanted)
	case stem == wanted || s.Pack.Grammar(wanted) != "":
		return file // only the extension is wrong
	}
	return strings.TrimSuffix(stem, "/index")
}

// slip returns the one part in which two paths differ, if that is a slip.
func slip(wanted, file string) (typed, meant string) {
	a, b := strings.Split(wanted, "/"), strings.Split(file, "/")
	for len(a) == len(b) && len(a) > 0 {
		x, y := strings.TrimSuffix(a[0], path.Ext(a[0])), strings.TrimSuffix(b[0], path.Ext(b[0]))
		near := x == y || path.Ext(a[0]) == path.Ext(b[0]) && spell.Near(x, y) && typo(x, y).Grade() != evidence.Guess
		if a[0] != b[0] && (typed != "" || !near) {
			return "", ""
		} else if a[0] != b[0] {
			typed, meant = a[0], b[0]
		}
		a, b = a[1:], b[1:]
	}
	return typed, meant
}

var manifests = []string{"package.json", "requirements.txt", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml"}

// rightModule corrects a word in a module's name to one of the project's or
// the library's. A package that is just not installed must never be taken for
// another, so only an everyday slip counts, in a name that no manifest lists.
func rightModule(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	known := slices.Clone(s.Pack.Names.Modules)
	for _, file := range s.Pack.Neighbours(s.Project, s.Path) {
		known = append(known, strings.Split(strings.TrimSuffix(file, path.Ext(file)), "/")...)
	}
	slices.Sort(known)
	if strings.HasPrefix(s.Error.Name, ".") || slices.ContainsFunc(manifests, func(name string) bool {
		return mentions(s.Project.Read(path.Join(s.Project.Above(s.Path, name), name)), s.Error.Name)
	}) {
		return nil
	}
	start, end := source.Line(s.Src, s.Error.Line)
	for _, typed := range strings.FieldsFunc(s.Error.Name, func(c rune) bool { return !lex.IsWord(c) }) {
		at := bytes.Index(s.Src[start:end], []byte(typed))
		for _, meant := range slices.Compact(slices.Clone(known)) {
			if at < 0 || slices.Contains(known, typed) || spell.Slips(typed, meant) > 1 || typo(typed, meant).Grade() == evidence.Guess {
				continue
			}
			edits := patch.Patch{{File: s.Path, Start: start + at, End: start + at + len(typed), Text: meant}}
			for _, n := range s.Uses(typed, s.Root) {
				if n.Start >= end {
					edits = append(edits, s.Replace(n, "%s", meant))
				}
			}
			proposals = append(proposals, lang.Propose("The module "+typed+" should be "+meant+".", edits...))
		}
	}
	return proposals
}
