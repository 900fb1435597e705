package wiring

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/repair/strategy"
)

var (
	// address matches a string or a url() that may be a path.
	address = regexp.MustCompile("[\"'`(=]([\\w${}.:@~%<>-]*(?:/[\\w${}.:@~%<>-]*)+|[\\w@~-]+\\.\\w{2,5})[\"'`)?#\\s>]")
	segment = regexp.MustCompile(`[^/]+`)
	// route matches where a server or a router declares one.
	route = regexp.MustCompile("(?m)(?:\\b(?:app|router|server|mux|r)\\.(?:get|post|put|patch|delete|all|use|GET|POST)\\(|(?i:route|\\bpath|HandleFunc|Mapping)\\s*[(:=]\\s*|===?\\s*|\\bcase\\s+)" +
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
		for _, meant := range files.names() {
			if near(typed, meant) {
				candidates = append(candidates, respell(here[typed], typed, meant))
			} else if stem := strings.TrimSuffix(typed, path.Ext(typed)); stem != typed && meant != typed && meant == stem+path.Ext(meant) && isImage(typed) && isImage(meant) {
				candidates = append(candidates, respell(here[typed], typed, meant))
			}
		}
		for _, meant := range routes.names() {
			if here[meant] = uses[meant]; near(typed, meant) {
				candidates = append(candidates, s.agree(here, routes, typed, meant))
			}
		}
	}
	return append(candidates, s.moved(wanted)...)
}

var isImage = regexp.MustCompile(`\.(png|jpe?g|gif|svg|webp|avif|ico)$`).MatchString

// leadsTo reports whether a segment stands after the one that it follows in an address, as far as that is written out.
func (s *site) leadsTo(e patch.Edit, address string) bool {
	text := s.texts[e.File]
	before := text[strings.LastIndexAny(text[:e.Start], "\"'`(=}:>")+1 : e.End]
	return strings.Contains(address+"/", strings.TrimLeft(before, "./")+"/")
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
	for rest, ok := files[0], true; ok; _, rest, ok = strings.Cut(rest, "/") {
		if "/"+rest != wanted {
			c := respell(edits, wanted, "/"+rest)
			c.Cost = 3 + float64(len(candidates))
			candidates = append(candidates, c)
		}
	}
	return candidates
}
