package walk

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
)

var (
	// identifier matches a number, a date, a hash, a UUID, or a slug that begins or ends with a number.
	identifier = regexp.MustCompile(`^(\d[\d.-]*|[0-9a-fA-F-]*\d[0-9a-fA-F-]{7,}|\d+-[\w-]+|[\w-]+-\d{3,})(\.html?)?$`)
	// bundled matches the hash that a bundler puts into a file's name.
	bundled = regexp.MustCompile(`[.-]([0-9a-f]{8,32}|[\w-]{8})((?:\.chunk|\.min)?\.(?:m?js|css|png|jpe?g|svg|webp|avif|gif|woff2?|ttf))$`)
	word    = regexp.MustCompile(`^[a-z]+([_-][a-z]+)*$`)
	digits  = regexp.MustCompile(`\d+`)
)

// Pattern returns an address without its origin, and without the values that only pick one of many records.
func Pattern(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	segments := strings.Split(u.Path, "/")
	for i, s := range segments {
		// A servlet container puts the session into an address until it has seen its cookie.
		if segments[i], _, _ = strings.Cut(s, ";jsessionid="); identifier.MatchString(segments[i]) {
			segments[i] = ":id"
		}
	}
	pattern, query := cmp.Or(strings.Join(segments, "/"), "/"), u.Query()
	// A word may choose a page. Of the other keys one stands for all, or filters would make a pattern of each combination.
	var words, others []string
	for _, key := range slices.Sorted(maps.Keys(query)) {
		if word.MatchString(query.Get(key)) && len(words) < 2 {
			words = append(words, key+"="+query.Get(key))
		} else if others == nil {
			others = []string{key}
		}
	}
	if len(query) > 0 {
		pattern += "?" + strings.Join(append(words, others...), "&")
	}
	if route, ok := strings.CutPrefix(strings.TrimPrefix(u.Fragment, "!"), "/"); ok {
		pattern += "#" + Pattern("/"+strings.TrimLeft(strings.ReplaceAll(route, "#", ""), "/"))
	}
	return pattern
}

// family returns what the patterns of sibling pages have in common.
func family(pattern string) string {
	if before, _, ok := strings.Cut(pattern, "="); ok {
		return before + "=*"
	}
	return path.Join(path.Dir(strings.TrimSuffix(pattern, "/")), "*")
}

// unhashed returns a file's path without the hash of its content.
func unhashed(file string) string {
	if m := bundled.FindStringSubmatch(file); m != nil && !word.MatchString(m[1]) {
		return strings.TrimSuffix(file, m[0]) + m[2]
	}
	return file
}

// Relative returns an address without its origin.
func Relative(u *url.URL) string {
	return (&url.URL{Path: cmp.Or(u.Path, "/"), RawPath: u.RawPath, RawQuery: u.RawQuery, Fragment: u.Fragment}).String()
}

// pageOf returns the pattern of an address without the parts of its query that choose no page.
func pageOf(pattern string) string {
	if !strings.Contains(pattern, "=") {
		pattern, _, _ = strings.Cut(pattern, "?")
	}
	return pattern
}

// relative is Relative for an address that is text.
func relative(address string) string {
	if u, err := url.Parse(address); err == nil {
		return Relative(u)
	}
	return address
}

// Route returns the path of an address, or that after its # if it has one there.
func Route(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	if inner := strings.TrimPrefix(u.Fragment, "!"); strings.HasPrefix(inner, "/") {
		route, _, _ := strings.Cut(inner, "?")
		return route
	}
	return cmp.Or(u.Path, "/")
}
