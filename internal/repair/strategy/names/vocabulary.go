package names

import (
	"context"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/lang"
)

// maxVocabulary is how many bytes of the project's files are read for their names.
const maxVocabulary = 8 << 20

// A mention tells how the project uses one name.
type mention struct {
	count  int
	member bool   // it follows a dot somewhere
	home   string // the nearest file that has it
}

// A vocabulary is the names in the code of a file and its neighbours.
type vocabulary map[string]mention

func newVocabulary(ctx context.Context, site lang.Site, f *lang.File) vocabulary {
	v, size := vocabulary{}, 0
	for _, file := range append([]string{f.Path}, f.Pack.Neighbours(site.Project, f.Path)...) {
		src := site.Project.Read(file)
		if size += len(src); size > maxVocabulary && file != f.Path || ctx.Err() != nil {
			break
		}
		var previous lex.Token
		for _, t := range f.Pack.Syntax.Lexicon.Code(string(src)) {
			if t.Kind == lex.Word {
				m := v[t.Text]
				if m.count++; m.count == 1 {
					m.home = file
				}
				m.member = m.member || previous.Is(".", "->", "?.", "::")
				v[t.Text] = m
			}
			previous = t
		}
	}
	return v
}
