package research

import (
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/repair/strategy"
)

// maxWords is how many words of a message a query has.
const maxWords = 12

var (
	word      = regexp.MustCompile(`\w+`)
	quoted    = regexp.MustCompile("\\B'[^']*'|\"[^\"]*\"|`[^`]*`|\\S*[/\\\\@=:.]\\S+")
	plainWord = regexp.MustCompile(`^[A-Z]?[a-z]+$`)
	usualType = regexp.MustCompile(`^(TS|E)\d+$|^[A-Z]\w*(Error|Exception)$|^panic$`)
)

// queries returns what may be asked of the web, the most exact first. It has no
// path, no quoted value, and no word that the failing code declares or says.
func queries(p *strategy.Problem) (list []string) {
	d, language := p.First(), ""
	private, public := map[string]bool{}, map[string]bool{}
	for _, w := range word.FindAllString(p.Project.Root()+" "+d.File, -1) {
		private[strings.ToLower(w)] = true
	}
	for _, frame := range append([]diag.Frame{{Place: d.Place}}, d.Stack...) {
		f := p.Parse(frame.File)
		if f == nil {
			continue
		}
		language = f.Pack.Name
		for _, w := range slices.Concat(f.Pack.Names.Builtins, f.Pack.Names.Members, f.Pack.Syntax.Keywords) {
			public[w] = true
		}
		for _, w := range word.FindAllString(string(f.Src), -1) {
			private[strings.ToLower(w)] = true
		}
		for _, s := range delta.Symbols(f) {
			delete(public, s.Name)
		}
	}
	for _, file := range p.Project.Files() {
		private[strings.ToLower(strings.TrimSuffix(path.Base(file), path.Ext(file)))] = true
	}
	// What is quoted stays only if it is a name of the language's library.
	message := quoted.ReplaceAllStringFunc(d.Message, func(text string) string {
		if bare := strings.Trim(text, "'\"`"); public[bare] {
			return bare
		}
		return " "
	})
	words := slices.DeleteFunc(word.FindAllString(message, -1), func(w string) bool {
		// The values in an assertion, and an error that the project raises itself, are the user's data.
		return !public[w] && (private[strings.ToLower(w)] || !plainWord.MatchString(w) || d.Kind == diag.Assertion ||
			d.Kind == diag.Unknown)
	})
	kind := d.Type
	if !usualType.MatchString(kind) || private[strings.ToLower(kind)] && !public[kind] {
		kind = ""
	}
	words = words[:min(len(words), maxWords)]
	for _, parts := range [][]string{
		append([]string{language, kind}, words...), append([]string{d.Tool}, words...),
		append([]string{language, kind}, words[:len(words)/2]...),
		append([]string{kind}, words[len(words)/2:]...), {d.Tool, kind, "fix"},
	} {
		if query := strings.Join(strings.Fields(strings.Join(parts, " ")), " "); len(words) > 1 && !slices.Contains(list, query) {
			list = append(list, query)
		}
	}
	return list
}
