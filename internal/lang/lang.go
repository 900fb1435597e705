// Package lang says what a language pack provides. Strategies and the gate are
// written once; a pack supplies what is particular to its language.
package lang

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
)

// A Pack is what darn knows of one family of languages.
type Pack struct {
	Name     string
	Grammars map[string]tree.Grammar // by file extension, with its dot
	Data     map[string]tree.Grammar // likewise, for the files of data that its grammars can read
	Kinds    Kinds
	Roles    map[string][]string // the kinds of node that play each role of package role
	// IsTest reports whether a whole file is test code, by its path.
	IsTest func(file string) bool
	// Includers returns the files that must be built again when one changes,
	// where the language's build tools may not know. It may be nil.
	Includers func(project *source.Project, file string) []string

	// Explain returns the program that tells of an error or of the name that it is about, or nil. It may be nil.
	Explain func(s *ErrorSite) []string

	// Runners holds the programs that run its tests.
	Runners []*TestRunner

	Ecosystem Ecosystem // its programs and manifests
	Output    Output    // how its tools report
	Checker   Checker   // its own knowledge of types and symbols
	Packages  Packages  // for upgrades: its dependencies, and their managers
	Follow    Follow    // for the change strategy: how a change is carried through
	Tools     Tools     // for the change strategy: the project's own tools
	Syntax    Syntax    // for the syntax strategy
	Names     Names     // for the names strategy
	Toolchain Toolchain // for the toolchain strategy
	Templates Templates // for the template strategy
	Search    Search    // for the search strategy
	Tests     Tests     // for the gate: what tests and settings look like
	Cheats    Cheats    // for the gate: what silencing and hard-coding look like
	Runtime   Runtime   // for objections to a patch
	Flow      Flow      // for the gate: which code can run

	parse func(tree.Grammar, []byte) *tree.Node // set by Until
}

// Kinds names the nodes that mean the same in every language. A list is empty
// where the language has no such thing.
type Kinds struct {
	Function   []string // named or not; fields "name" (C: "declarator"), "parameters" and "body"
	Class      []string // whatever declares a type or holds methods
	Block      []string
	Import     []string
	Identifier []string // that of a variable first
	String     []string
	Number     []string
	Call       []string // field "arguments"
	Member     []string // a.b
	Index      []string // a[b]
	Binary     []string
	Assignment []string // to something already declared; fields "left" and "right"
	Parens     []string
	If         []string // fields "condition", "consequence" and "alternative"
	Ternary    []string
	Loop       []string
	Return     []string
	Throw      []string
	Try        []string
	Catch      []string

	// Object and Property are the fields of a Member node.
	Object, Property string
}

// Packs is a set of language packs.
type Packs []*Pack

// Until returns the packs for work that ends with a context. From then on every file parses at once to a tree of one
// error, so that no walk over trees goes on. What is found after the end therefore means nothing.
func (packs Packs) Until(ctx context.Context) (bound Packs) {
	for _, pack := range packs {
		own := *pack
		own.parse = func(g tree.Grammar, src []byte) *tree.Node { return tree.ParseContext(ctx, g, src) }
		bound = append(bound, &own)
	}
	return bound
}

// For returns the pack that knows a file's extension, or nil.
func (packs Packs) For(file string) *Pack {
	for _, pack := range packs {
		if pack.Grammar(file) != "" {
			return pack
		}
	}
	return nil
}

// Dependents returns the files that must be built again after the changes.
func (packs Packs) Dependents(project *source.Project, changes []patch.Change) []string {
	var files []string
	for _, c := range changes {
		if pack := packs.For(c.File); pack != nil && pack.Includers != nil {
			files = append(files, pack.Includers(project, c.File)...)
		}
	}
	return files
}

// Grammar returns the grammar of a file, or "" if it is not of this language.
func (p *Pack) Grammar(file string) tree.Grammar { return p.Grammars[path.Ext(file)] }

// Neighbours returns the project's other files of this language, those nearest to a file first.
func (p *Pack) Neighbours(project *source.Project, file string) []string {
	others := slices.DeleteFunc(slices.Clone(project.Files()), func(other string) bool { return other == file || p.Grammar(other) == "" })
	steps := make(map[string]int, len(others))
	for _, other := range others {
		way, _ := filepath.Rel(path.Dir(file), other) // both are relative
		steps[other] = strings.Count(way, "/")
	}
	slices.SortStableFunc(others, func(a, b string) int { return steps[a] - steps[b] })
	return others
}

// A File is a parsed source file.
type File struct {
	Path string
	Src  []byte
	Root *tree.Node
	Pack *Pack

	declarations []Declaration
	byName       map[string][]Declaration
	tests        []*tree.Node
}

// Parse parses a file of the project. It returns nil if the file is missing or
// no pack knows its language.
func (packs Packs) Parse(project *source.Project, file string) *File {
	pack, src := packs.For(file), project.Read(file)
	if pack == nil || src == nil {
		return nil
	}
	return pack.Parse(file, src)
}

// Parse parses src as the content of a file of this language.
func (p *Pack) Parse(file string, src []byte) *File {
	parse := tree.Parse
	if p.parse != nil {
		parse = p.parse
	}
	return &File{Path: file, Src: src, Root: parse(p.Grammar(file), src).WithRoles(p.Roles), Pack: p}
}
