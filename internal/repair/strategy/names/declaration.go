package names

import (
	"bytes"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/lang"
)

// atDeclaration returns the edit that gives a declaration the unknown name, if the slip is in the declaration: nothing
// uses the declared name, and it is a typo for the one that is used. A name of real words is never changed to suit another.
func (r *respelling) atDeclaration(declared string) (_ patch.Edit, _ evidence.Evidence, ok bool) {
	f, d := r.declaration(declared)
	if d.Name == nil || len(f.Uses(declared, d.Scope)) > 1 || d.Name.Enclosing(r.Pack.Kinds.Import...) != nil {
		return patch.Edit{}, evidence.Evidence{}, false
	}
	local, uses := d.Scope.Is(r.Pack.Kinds.Function...), r.words[r.name].count
	if local {
		uses = len(r.Uses(r.name, d.Scope))
	}
	// Callers may give a parameter by its name.
	private := local && (r.Pack.Follow.Keyword == "" || !lang.ParamList(d.Scope).Contains(d.Name))
	e := lang.Packs{r.Pack}.Typo(r.Project, f.Path, declared, r.name)
	odder := oddness(declared) - oddness(r.name)
	ok = e.Grade() > evidence.Guess && (private || r.words[declared].count == 1) && (odder > 0 || odder == 0 && uses > 1)
	if ok && !local && bytes.Contains(r.base.Read(f.Path), []byte(declared)) {
		if spell.Distance(declared, r.name) == 0 {
			return patch.Edit{}, evidence.Evidence{}, false // either is a proper name, and the use is the safer to change
		}
		e = e.But(evidence.Unsafe, "Code outside the project may use %s as it is declared.", declared)
	}
	return f.Replace(d.Name, "%s", r.name), e, ok
}

// declaration finds where a name is declared: in scope, or else at its one mention in the project.
func (r *respelling) declaration(name string) (*lang.File, lang.Declaration) {
	if d := r.Declared(name, r.Node()); d.Name != nil || r.words[name].count != 1 {
		return r.File, d
	}
	f := r.Pack.Parse(r.words[name].home, r.Project.Read(r.words[name].home))
	for _, n := range f.Uses(name, f.Root) {
		if n.Sibling(1).Is("=", ":") || n.Up().Sibling(1).Is("=") || f.Declares(n) {
			return f, lang.Declaration{Name: n, Scope: f.Root}
		}
	}
	return f, lang.Declaration{}
}

// oddness counts what makes a name look mistyped: its non-words, a doubled underscore, and a capital at its start.
func oddness(name string) int {
	odd := 2 * len(slices.DeleteFunc(spell.Words(name), spell.IsWord))
	if strings.Contains(strings.Trim(name, "_"), "__") {
		odd += 2
	}
	if name[0] >= 'A' && name[0] <= 'Z' {
		odd++
	}
	return odd
}
