package upgrade

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/lang/role"
)

// Bounds on what is read of a library.
const (
	maxLibrary = 64 << 20 // bytes
	maxParsed  = 30       // files for one name
	around     = 12       // lines on each side of a name
)

// A library is the sources and documents of one version of a package, by their paths in it.
type library map[string][]byte

// libraries reads both versions of a package, once.
func (c *Case) libraries(ctx context.Context, now lang.Site, u *Upgrade) *Upgrade {
	if u.now == nil && !u.Language {
		u.now = read(ctx, now, u.Pack, u.To)
		if c.Old != nil && u.From.Version != "" {
			u.old = read(ctx, *c.Old, u.Pack, u.From)
		}
	}
	return u
}

// read takes a package's files out of a view. What cannot be had is left out.
func read(ctx context.Context, s lang.Site, pack *lang.Pack, p lang.Package) library {
	names := `-iname 'changelog*' -o -iname 'history*' -o -name METADATA -o -name package.json -o -name '*.md' -o -name '*.rst'`
	names += " -o -name '*" + strings.Join(slices.Sorted(maps.Keys(pack.Grammars)), "' -o -name '*") + "'"
	line := "{ " + pack.Packages.Sources(ctx, s, p) + `; } | { read -r d && [ -n "$d" ] && cd "$d" && while read -r name; do ` +
		`find "./$name" -name node_modules -prune -o -type f -size -1000k ! -name '*.min.js' \( ` + names + ` \) -print0; done | ` +
		`tar -czf - --null -T -; }`
	out, _ := s.Ask(ctx, lang.ToolCall{Argv: shell.Argv(line), Dir: p.Dir})
	files := library{}
	unzipped, err := gzip.NewReader(bytes.NewReader(out.Stdout))
	if err != nil {
		return files
	}
	for archive := tar.NewReader(io.LimitReader(unzipped, maxLibrary)); ; {
		header, err := archive.Next()
		if err != nil {
			return files
		}
		files[path.Clean(header.Name)], _ = io.ReadAll(archive) // a file that is cut off ends the archive
	}
}

// hasSlipOf reports whether a name is a typo for one that the library gives at its top.
func (lib library) hasSlipOf(name string) bool {
	for file, src := range lib {
		isMeant := func(word string) bool { return word != name && spell.Near(name, word) && spell.IsTypo(name, word) }
		if isHead(file) && strings.Count(file, "/") < 2 && slices.ContainsFunc(identifier.FindAllString(string(src), -1), isMeant) {
			return true
		}
	}
	return false
}

func (lib library) mentions(name string) bool { return len(lib.mentioning(name)) > 0 }

// mentioning returns the files that have a word, those nearest to the top first.
func (lib library) mentioning(word string) []string {
	files := slices.DeleteFunc(slices.Sorted(maps.Keys(lib)), func(file string) bool {
		return !bytes.Contains(lib[file], []byte(word)) || !hasWord(string(lib[file]), word)
	})
	slices.SortStableFunc(files, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return files
}

var isExample = regexp.MustCompile(`(?i)(^|/)_?(examples?|docs?|benches|benchmarks?)/|\.(md|rst)$`).MatchString

// isAPI reports whether a file is a part of the library itself.
func isAPI(pack *lang.Pack, file string) bool {
	return pack.Grammar(file) != "" && !pack.IsTest(file) && !isExample(file)
}

// code parses the library's own files that have a word.
func (lib library) code(pack *lang.Pack, word string) (files []*lang.File) {
	names := slices.DeleteFunc(lib.mentioning(word), func(file string) bool { return !isAPI(pack, file) })
	declares := regexp.MustCompile(`(?m)(\b(def|fn|func|function|class|type|struct|enum|trait|interface|const|var|let|mod|get)|\)|^) *` +
		regexp.QuoteMeta(word) + `\b`)
	slices.SortStableFunc(names, func(a, b string) int {
		rank := map[bool]int{false: 1}
		return rank[declares.Match(lib[a])] - rank[declares.Match(lib[b])]
	})
	for _, file := range names[:min(len(names), maxParsed)] {
		files = append(files, pack.Parse(file, lib[file]))
	}
	return files
}

// declarations returns the library's symbols of a name.
func (lib library) declarations(pack *lang.Pack, name string) (found []delta.Symbol) {
	for _, f := range lib.code(pack, name) {
		found = append(found, slices.DeleteFunc(delta.Symbols(f), func(s delta.Symbol) bool { return s.Name != name || s.Local })...)
	}
	return found
}

// passages returns the lines around each mention of a name, outside the library's tests.
func (lib library) passages(pack *lang.Pack, name string) string {
	var text strings.Builder
	for _, file := range lib.mentioning(name) {
		if pack.Grammar(file) != "" && pack.IsTest(file) {
			continue
		}
		lines, done := strings.SplitAfter(string(lib[file]), "\n"), 0
		for i, line := range lines {
			if len(line) > 1000 || !hasWord(line, name) || text.Len() > 256<<10 {
				continue
			}
			if i-around > done {
				text.WriteString("\n--\n\n")
			}
			text.WriteString(strings.Join(lines[max(i-around, done):max(min(i+around+1, len(lines)), done)], ""))
			done = min(i+around+1, len(lines))
		}
		text.WriteString("\n--\n\n")
	}
	return splitString.ReplaceAllString(text.String(), "")
}

// splitString matches the seam of a message that is written as several strings.
var splitString = regexp.MustCompile(`" *\+?\n\s*\+? *f?"`)

// homes returns the public modules from which a name can be imported, the shortest first.
func (u *Upgrade) homes(name string) (modules []string) {
	for _, f := range u.now.code(u.Pack, name) {
		// A file at the head of a folder passes on what it imports.
		passesOn := isHead(f.Path) && slices.ContainsFunc(f.Uses(name, f.Root), func(n *tree.Node) bool {
			return inImport(f, n) || n.Parent.Is(role.ExportOfName)
		})
		isType := u.Pack.Follow.FilePerType && path.Base(f.Path) == name+path.Ext(f.Path)
		if module := u.Pack.Packages.Module(u.To, f.Path); module != "" && (passesOn || isType || declaresAtTop(f, name)) {
			modules = append(modules, module)
		}
	}
	slices.SortStableFunc(modules, func(a, b string) int { return len(a) - len(b) })
	return slices.Compact(modules)
}

var isHead = regexp.MustCompile(`(^|/)(__init__|index|lib|mod|main)\.`).MatchString

func declaresAtTop(f *lang.File, name string) bool {
	return slices.ContainsFunc(delta.Symbols(f), func(s delta.Symbol) bool { return s.Name == name && s.Owner == "" })
}
