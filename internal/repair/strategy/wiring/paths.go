package wiring

import (
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/repair/strategy"
)

var (
	// address matches a string or a url() that may be a path.
	address = regexp.MustCompile("[\"'`(=]([\\w${}.:@~%<>-]*(?:/[\\w${}.:@~%<>-]*)+|[\\w@~-]+\\.\\w{2,5})[\"'`)?#\\s>]")
	segment = regexp.MustCompile(`[^/]+`)
	// route matches where a server or a router declares one.
	route = regexp.MustCompile("(?m)(?:\\b(?:app|router|server|mux|r)\\.(?:get|post|put|patch|delete|all|use|GET|POST)\\(|" +
		"(?i:route|\\bpath|HandleFunc|Mapping)\\s*[(:=]\\s*|===?\\s*|\\bcase\\s+)" +
		"[\"'`](?:[A-Z]+ )?([^\"'`\\s]+)[\"'`]|[\"'](/[^\"'\\s]*)[\"']\\s*:")
)

// paths corrects an address that leads nowhere: to a file or a route of nearly that name, or to that file in another folder.
func (s *site) paths(wanted string) (candidates []strategy.Candidate) {
	routes, uses, files := s.find(route, segment), s.find(address, segment), places{}
	for name, at := range uses {
		uses[name] = slices.DeleteFunc(at, func(e patch.Edit) bool { return slices.Contains(routes[name], e) })
	}
	for _, file := range s.Files() {
		for name := range strings.SplitSeq(file, "/") {
			files[name] = nil
		}
	}
	for _, typed := range segment.FindAllString(wanted, -1) {
		// The same word may be right in another address.
		here := places{typed: slices.DeleteFunc(slices.Clone(uses[typed]), func(e patch.Edit) bool { return !s.leadsTo(e, wanted) })}
		if len(here[typed]) == 0 {
			continue
		}
		for _, meant := range s.neighbours(here[typed], typed, append(files.names(), routes.names()...)) {
			if here[meant.Name] = uses[meant.Name]; !isImage(typed) || stem(typed) != stem(meant.Name) {
				candidates = append(candidates, s.agree(here, routes, typed, meant))
			}
		}
		formats := slices.DeleteFunc(files.names(), func(name string) bool {
			return name == typed || !isImage(typed) || !isImage(name) || stem(name) != stem(typed)
		})
		for _, name := range formats {
			e := evidence.For(evidence.Rule, "%s is the picture of that name, in another format.", name)
			candidates = append(candidates, respell(here[typed], typed, spell.Neighbour{Name: name, Evidence: e}))
		}
	}
	return append(candidates, s.moved(wanted)...)
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

var isImage = regexp.MustCompile(`\.(png|jpe?g|gif|svg|webp|avif|ico)$`).MatchString

// leadsTo reports whether a segment stands after the one that it follows in an address, as far as that is written out.
func (s *site) leadsTo(e patch.Edit, address string) bool {
	text := s.texts[e.File]
	before := text[strings.LastIndexAny(text[:e.Start], "\"'`(=}:>")+1 : e.End]
	return strings.Contains(address+"/", strings.TrimLeft(before, "./")+"/")
}

// addresses returns those at which production may serve a file. A development server may have more.
func (s *site) addresses(file string) (list []string) {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		app := s.packs.WebApp(s.Project, dir)
		if rest, ok := strings.CutPrefix(file, path.Join(dir, app.Static)+"/"); ok && app.Static != "" {
			return []string{"/" + rest}
		} else if app.Bundled {
			return nil
		} else if dir == "." {
			break
		}
	}
	for rest, ok := file, true; ok; _, rest, ok = strings.Cut(rest, "/") {
		list = append(list, "/"+rest)
	}
	return list
}

// moved points an address at the one file of its name, wherever the server's root may be.
func (s *site) moved(wanted string) (candidates []strategy.Candidate) {
	files := slices.DeleteFunc(slices.Clone(s.Files()), func(file string) bool { return path.Base(file) != path.Base(wanted) })
	at := s.find(address, regexp.MustCompile(`^\.?/?`+regexp.QuoteMeta(strings.TrimPrefix(wanted, "/"))+`$`))
	if len(files) != 1 || len(at) == 0 {
		return nil
	}
	var edits patch.Patch
	for _, name := range at.names() {
		edits = append(edits, at[name]...)
	}
	// Another picture does no harm. Other scripts or data may be the wrong ones.
	e := evidence.For(evidence.Rule, "%s is the app's only picture of that name.", files[0])
	if !isImage(wanted) {
		e = evidence.Against(evidence.RealWords, "%s is a proper path, so it may be missing, and %s another file.", wanted, files[0])
	}
	for _, address := range s.addresses(files[0]) {
		if address != wanted {
			c := respell(edits, wanted, spell.Neighbour{Name: address, Evidence: e})
			c.Cost = 3 + float64(len(candidates))
			candidates = append(candidates, c)
		}
	}
	return candidates
}
