package upgrade

import (
	"slices"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

var (
	didYouMean    = regexp.MustCompile(`Did you mean '(\w+)'`)
	countsTooFew  = regexp.MustCompile(`Expected (\d+)(?:-\d+)? arguments, but got (\d+)`)
	changesNoCode = evidence.For(evidence.Dependency, "The new types ask for it, and the code runs exactly as before.")
)

// fromTypes follows a compiler whose types are gone when the code runs. Such an edit cannot change what the code does.
func fromTypes(l *lost) (candidates []strategy.Candidate) {
	packages, message := l.site.Pack.Packages, l.site.Error.Message
	if l.c.Upgrades == nil || packages.Erased == nil {
		return nil
	}
	runs := func(u use) bool { return !inImport(u.File, u.at) && !packages.Erased(u.at) }
	if m := didYouMean.FindStringSubmatch(message); m != nil && l.name == l.site.Error.Name && !slices.ContainsFunc(l.uses(), runs) {
		candidates = append(candidates, l.everywhere(renamed(m[1]), "The type "+l.name+" is gone, and "+m[1]+" fits.", changesNoCode))
	}
	m, list := countsTooFew.FindStringSubmatch(message), lang.Arguments(l.site.CallOf(l.at))
	if m != nil && list != nil && lang.Number(m[1]) == lang.Number(m[2])+1 && len(list.Parts()) == lang.Number(m[2]) {
		pass := func(_ *writer, u use) patch.Patch { return patch.Patch{appendArgument(u, list, packages.Absent)} }
		candidates = append(candidates, l.atError(pass, l.name+" now asks for the argument that was left out.", changesNoCode))
	}
	return candidates
}
