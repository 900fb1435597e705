package lang

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/base/tree"
)

// maxLoaded is how many of the project's files are searched for code that an import runs.
const maxLoaded = 100

// An Import is one name, or one module, that a file imports.
type Import struct {
	Module string // as it is written
	Item   string // what is taken from the module: "" for the module itself, and "*" for all that it has
	Name   string // by which the file knows it; "" if there is none
	// Node is what to remove to be rid of it. It is nil if no one node will do.
	Node *tree.Node
}

func (i Import) String() string {
	if i.Name != "" {
		return i.Name
	}
	return i.Module
}

// isReplacedBy reports whether another import is this one with its name or its path corrected.
func (i Import) isReplacedBy(other Import) bool {
	return i.Name != "" && i.Name == other.Name || path.Base(i.Module) == path.Base(other.Module) || spell.Near(i.Module, other.Module) ||
		strings.HasPrefix(other.Module, i.Module+".") && strings.HasPrefix(i.Module, ".") ||
		strings.HasPrefix(other.Module, i.Module+"/index.")
}

// Imports returns all that a file imports, in order.
func (f *File) Imports() []Import {
	if f.Pack.Names.Imports == nil {
		return nil
	}
	return f.Pack.Names.Imports(f)
}

// NeededImport returns a sentence on why an import that one version has removed from another may still be needed: it
// runs code, or another build or file uses it. It returns "" if there is no such import. A patch for which it has a
// reason gets the objection Unsafe. base is the user's last revision, or else before.
func (packs Packs) NeededImport(base, before, after *source.Project) string {
	for _, c := range after.Since(before) {
		old := packs.Parse(before, c.File)
		if old == nil || c.New == nil || !slices.ContainsFunc(old.Imports(), func(i Import) bool { return old.mayLose(i, c) }) {
			continue
		}
		now := packs.Parse(after, c.File)
		had, has := old.Imports(), now.Imports()
		s, gained := &ErrorSite{Site: Site{Project: after, Dir: "."}, File: now}, without(has, had)
		for _, i := range without(had, has) {
			if slices.ContainsFunc(gained, i.isReplacedBy) {
				continue
			}
			if why := s.needs(i, base); why != "" {
				return fmt.Sprintf("The import of %s may still be needed: %s.", i, why)
			}
		}
	}
	return ""
}

func without(imports, others []Import) []Import {
	seen := map[Import]bool{}
	for _, i := range others {
		i.Node = nil
		seen[i] = true
	}
	return slices.DeleteFunc(slices.Clone(imports), func(i Import) bool {
		i.Node = nil
		return seen[i]
	})
}

// needs says why the site's file needs an import that it has lost, or returns "".
func (s *ErrorSite) needs(lost Import, base *source.Project) string {
	names := s.Pack.Names
	if use := s.FreeUse(lost.Name); use != nil {
		return fmt.Sprintf("line %d of %s uses it, in code that the command may not build", use.Line(), s.Path)
	}
	if names.Needs != nil {
		if why := names.Needs(s, lost); why != "" {
			return why
		}
	}
	if names.Loads == nil {
		return ""
	}
	if files := names.Loads(s, lost); files != nil {
		return s.effectOf(files)
	}
	// What a dependency does as it loads is not read. It is enough that it was imported for a name.
	if s.isStandard(lost.Module) || lost.Name != "" && (lost.Item != "" || !strings.Contains(lost.Module, lost.Name)) {
		return ""
	}
	if was := (Packs{s.Pack}).Parse(base, s.Path); was != nil && was.FreeUse(lost.Name) != nil {
		return ""
	}
	return "it may be there for the code that it runs"
}

// FreeUse returns the first use of a name that only an import can give, or nil.
func (f *File) FreeUse(name string) *tree.Node {
	for _, n := range f.Uses(name, f.Root) {
		isLabel := n.Sibling(1).Is("=") || n.Field == "key"
		if IsMember(n) || n.Sibling(-1).Is("::") || isLabel || n.Enclosing(f.Pack.Kinds.Import...) != nil {
			continue
		}
		if d := f.Declared(name, n); d.Name == nil || d.Name.Enclosing(f.Pack.Kinds.Import...) != nil {
			return n
		}
	}
	return nil
}

func (f *File) isStandard(module string) bool {
	words := strings.FieldsFunc(module, func(c rune) bool { return !lex.IsWord(c) })
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(f.Pack.Names.Modules, word) })
}

// effectOf says where some files, or those that they import, do more than declare as they load. It leaves out the
// files that the site's own still imports.
func (s *ErrorSite) effectOf(files []string) string {
	names, seen := s.Pack.Names, map[string]bool{s.Path: true}
	for _, i := range s.Imports() {
		for _, file := range names.Loads(s, i) {
			seen[file] = true
		}
	}
	for loaded := 0; len(files) > 0; files = files[1:] {
		if seen[files[0]] {
			continue
		}
		seen[files[0]] = true
		if loaded++; loaded > maxLoaded {
			return "it loads too many files to tell what they do"
		}
		f := (Packs{s.Pack}).Parse(s.Project, files[0])
		if f == nil {
			return "it loads " + files[0]
		}
		if n := f.effect(f.Root); n != nil {
			return fmt.Sprintf("it runs line %d of %s", n.Line(), f.Path)
		}
		for _, i := range f.Imports() {
			more := names.Loads(&ErrorSite{Site: s.Site, File: f}, i)
			if more == nil && i.Name == "" && i.Item == "" {
				return "it loads " + i.Module + " for the code that that runs"
			}
			files = append(files, more...)
		}
	}
	return ""
}

// effect returns the first node under n that acts on something outside its file as that is loaded, or nil.
func (f *File) effect(n *tree.Node) *tree.Node {
	if n.Field == "body" && n.Parent.Is(f.Pack.Kinds.Function...) {
		return nil
	}
	if f.Pack.Names.Acts(n) {
		return n
	}
	for _, child := range n.Children {
		if found := f.effect(child); found != nil {
			return found
		}
	}
	return nil
}

// mayLose reports whether a change reaches back as far as an import. One that lies wholly behind it cannot take it out.
func (f *File) mayLose(i Import, c patch.Change) bool {
	if i.Node == nil {
		return true
	}
	_, end := source.LineAt(f.Src, f.Statement(i.Node).End-1)
	return !bytes.HasPrefix(c.New, c.Old[:end])
}
