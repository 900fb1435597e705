package walk

import (
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
)

// maxRoutes is how many addresses are taken from the source.
const maxRoutes = 50

// hints is what an app's source says about where a walk's time is well spent.
type hints struct {
	// routes holds the addresses that it declares, as far as they need no value.
	routes []string
	// own holds the words of its routes, files and classes, and changed those of the files that were edited lately.
	own, changed words
}

type words map[string]bool

var (
	// declared matches where a server or a router gives a page its address.
	declared = regexp.MustCompile("(?:\\b(?:app|router|server|bp|blueprint|r)\\.(?:get|GET|route)|\\bpath|\\bHandleFunc|@GetMapping)" +
		"\\s*[(:=]\\s*[\"'`](?:GET )?([\\w/.:<>{}*-]*)[\"'`]")
	// routeFile matches the files that are pages by their place, as in Next, Nuxt, Astro and SvelteKit.
	routeFile = regexp.MustCompile(`^(?:src/)?(?:pages/([a-z0-9/-]*?)(?:index)?\.(?:[jt]sx|vue|astro)|` +
		`(?:app|routes)/([a-z0-9/-]*)\+?page\.\w+)$`)
	// notAPage matches an address that needs values or is meant for a program, and a file that is only about tests.
	notAPage = regexp.MustCompile(`(?i)[:<{*.]|api|graphql|callback|hook|auth|token|confirm|verif|reset|search|success|thank|result|` +
		`error|crash|fail|debug|test|stream|event|socket|\bws\b|cron|export|download|\b[45]\d\d\b`)
	aboutTests = regexp.MustCompile(`(?i)(^|[/_.])(tests?|specs?|e2e)[/_.]`)
	className  = regexp.MustCompile(`\bclass ([A-Z]\w+)`)
	wordPart   = regexp.MustCompile(`[A-Z]?[a-z]{3,}`)
	// everyApp matches the words that say nothing about one part of an app.
	everyApp = regexp.MustCompile(`^(src|app|admin|index|main|page|view|route|model|template|component|` +
		`url|form|html|add|new|edit|change|list)$`)
)

func (w words) add(text string) {
	for _, word := range wordPart.FindAllString(text, -1) {
		if word = strings.TrimSuffix(strings.ToLower(word), "s"); !everyApp.MatchString(word) {
			w[word] = true
		}
	}
}

func (w words) match(address string) bool {
	return slices.ContainsFunc(wordPart.FindAllString(address, -1), func(word string) bool {
		return w[strings.TrimSuffix(strings.ToLower(word), "s")]
	})
}

// hintsOf reads a project, which may be nil.
func hintsOf(project *source.Project, changed []string) hints {
	h := hints{own: words{}, changed: words{}}
	if project == nil {
		return h
	}
	for _, file := range project.Files() {
		text := Text(project, file)
		if text == nil || aboutTests.MatchString(file) {
			continue
		}
		var routes []string
		for _, m := range declared.FindAllSubmatch(text, -1) {
			routes = append(routes, string(m[1]))
		}
		if m := routeFile.FindStringSubmatch(file); m != nil {
			routes = append(routes, m[1]+m[2])
		}
		names := []string{strings.TrimSuffix(file, path.Ext(file))}
		for _, m := range className.FindAllSubmatch(text, -1) {
			names = append(names, string(m[1]))
		}
		about := strings.Join(append(names, routes...), " ")
		if h.own.add(about); slices.Contains(changed, file) {
			h.changed.add(about)
		}
		for _, route := range routes {
			route = "/" + strings.TrimLeft(route, "/")
			if !notAPage.MatchString(route) && !slices.Contains(h.routes, route) && len(h.routes) < maxRoutes {
				h.routes = append(h.routes, route)
			}
		}
	}
	return h
}
