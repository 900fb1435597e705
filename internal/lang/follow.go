package lang

import (
	"bytes"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
)

// Follow is what carrying a user's change through needs of a language. A function may be nil.
type Follow struct {
	// Implicit is true if a method names its object's members without a receiver.
	Implicit bool
	// InClassBody is true if the statements of a class, outside its methods, name its members so.
	InClassBody bool
	// Keyword is the format of an argument that is given by name, if there is such a thing.
	Keyword string
	// FilePerType is true if a file is named for its type, and DottedModules if a dotted name is a path of files.
	FilePerType, DottedModules bool
	// ExportList is the variable in which a module lists its exports as strings, if there is one.
	ExportList string
	// TypeChecker is the tool that points out each use of a name, where running the code does not.
	TypeChecker string
	// FileLists names the build files that list sources by their paths.
	FileLists []string
	// Sees reports whether a file sees another's top-level names without importing each.
	Sees func(f *File, declaring string) bool
	// Relink mends a file's imports after code has moved.
	Relink func(s *ErrorSite, m Moves) patch.Patch
	// Fails reports whether a function declares that it can fail. Handle passes
	// that on from a call of it, and returns nil if the caller has no way to.
	Fails  func(function *tree.Node) bool
	Handle func(f *File, call, function *tree.Node) patch.Patch
	// Unhandle takes that away from a call of one that no longer can, or returns nil.
	Unhandle func(f *File, call *tree.Node) patch.Patch
	// Unused begins the name of a parameter that is not used, where the compiler asks for that.
	Unused string
	// Contagious is true if Handle makes the caller declare the failure in its turn.
	Contagious bool
	// Await waits for a call in a caller that is async, and MakeAsync makes one so.
	// Block waits where the caller must stay as it is. The last two return nil elsewhere.
	Await, Block func(f *File, call *tree.Node) patch.Patch
	MakeAsync    func(f *File, function *tree.Node) patch.Patch
	// Implement gives a type a new method of its interface. Stub marks any other place at which an error wants a new member.
	Implement func(f *File, class, member *tree.Node) patch.Patch
	Stub      func(s *ErrorSite, owner string, name, member *tree.Node) patch.Patch
}

// Moves tells where code has gone since a revision.
type Moves struct {
	Base  *source.Project
	Files map[string]string // from the old path to the new
	Names []Moved
}

// A Moved is a top-level name that another file now declares.
type Moved struct{ Name, From, To string }

// Home returns the file that now has a name which another had, or "" if it has not moved by itself.
func (m Moves) Home(file, name string) string {
	for _, moved := range m.Names {
		if moved.Name == name && moved.From == file {
			return moved.To
		}
	}
	return ""
}

// Was returns the path that a file had.
func (m Moves) Was(file string) string {
	for old, now := range m.Files {
		if now == file {
			return old
		}
	}
	return file
}

// Kept reports whether a file has moved and still has a text as it was, such as a relative import.
func (m Moves) Kept(file, text string) bool {
	return m.Was(file) != file && bytes.Contains(m.Base.Read(m.Was(file)), []byte(text))
}

// Awaited returns the edits that put "await" before a call, in brackets if a part of its result is taken.
func Awaited(f *File, call *tree.Node) patch.Patch {
	if call.Field == f.Pack.Kinds.Object || call.Field == "function" || call.Field == "value" && call.Parent.Is(f.Pack.Kinds.Index...) {
		return patch.Patch{f.Before(call, "(await "), f.After(call, ")")}
	}
	return patch.Patch{f.Before(call, "await ")}
}

// AppendTo returns the edit that puts lines at the end of a body in braces.
func (f *File) AppendTo(body *tree.Node, lines string) patch.Patch {
	last := body.Part(-1)
	switch {
	case body == nil:
		return nil
	case last == nil || last.Line() == body.Line():
		return patch.Patch{patch.Insert(f.Path, body.End-1, " "+lines+" ")}
	}
	return patch.Patch{f.LineBelow(last, lines)}
}

// Prepend returns the edit that puts an item at the start of a list in brackets.
func (f *File) Prepend(list *tree.Node, item string) patch.Patch {
	switch first := list.Part(0); {
	case list == nil:
		return nil
	case first != nil && first.Line() > list.Line():
		return patch.Patch{f.LineAbove(first, item+",")}
	}
	return patch.Patch{patch.Insert(f.Path, list.Start+1, " "+item+",")}
}
