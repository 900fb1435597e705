package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/darn/darn/internal/lang"
)

// deprecated returns the uses of what a dependency's documentation calls so, each with that note.
func (p *program) deprecated() (places []lang.Span) {
	notes := map[token.Position]string{}
	for pkg := range packages.Postorder(p.packages) {
		for _, file := range pkg.Syntax {
			if _, own := p.span(file.Pos()); !own {
				p.readNotes(file, notes)
			}
		}
	}
	for _, pkg := range p.packages {
		for name, object := range pkg.TypesInfo.Uses {
			if note := notes[p.declaredAt(object)]; note != "" {
				if place, ok := p.span(name.Pos()); ok {
					place.Text = name.Name + " is deprecated: " + note
					places = append(places, place)
				}
			}
		}
	}
	return places
}

func (p *program) readNotes(file *ast.File, notes map[token.Position]string) {
	note := func(doc *ast.CommentGroup, names ...*ast.Ident) {
		if _, text, ok := strings.Cut("\n"+doc.Text(), "\nDeprecated: "); ok {
			for _, name := range names {
				notes[p.files.PositionFor(name.Pos(), false)] = strings.Join(strings.Fields(text), " ")
			}
		}
	}
	var outer *ast.CommentGroup
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.GenDecl:
			outer = n.Doc
		case *ast.FuncDecl:
			note(n.Doc, n.Name)
		case *ast.TypeSpec:
			note(cmp.Or(n.Doc, outer), n.Name)
		case *ast.ValueSpec:
			note(cmp.Or(n.Doc, outer), n.Names...)
		case *ast.Field:
			note(n.Doc, n.Names...)
		}
	}
}
