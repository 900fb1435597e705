package gate

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/config"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

// anyTool holds darn's own settings, and the words that tools of every language use.
var anyTool = lang.Settings{
	Files:   regexp.MustCompile(`^darn\.toml$`),
	Lenient: lang.Setting(`(extend-)?(exclude|ignore)s?( .*)?=.+`, `disable=.+`, `enabled=false`, `\S+=(off|warn|allow)`),
	Strict:  lang.Setting(`(enable|extends|guard|command)=.+`, `\S+=(error|deny|forbid)`, `strict\w*=true`),
	Narrow:  lang.Setting(`includes?( include)?=.*`),
}

// settingsWeakened refuses a change to a runner's, a linter's or a compiler's
// settings that checks less. Any other, such as a newer target, is welcome.
func settingsWeakened(in *inspection) (reasons []Reason) {
	known := append([]lang.Settings{anyTool}, lang.Gather(in.Packs, (*lang.Pack).Settings)...)
	for _, f := range in.files {
		at := slices.IndexFunc(known, func(s lang.Settings) bool { return s.Files != nil && s.Files.MatchString(path.Base(f.File)) })
		if at < 0 {
			continue
		}
		old, now := f.settings()
		for _, s := range []lang.Settings{anyTool, known[at]} {
			if what := weakening(s, old, now); what != "" {
				reasons = append(reasons, f.refuse(f.lineOf(what), codeSettingsWeakened,
					"By its change to `%s`, the patch has less checked than before.", brief(strings.Trim(what, "=")))...)
				break
			}
		}
	}
	return reasons
}

// settings reads both versions of the file in one way, so that they can be compared.
func (f *changed) settings() (old, now config.Settings) {
	if strings.HasSuffix(f.File, "ignore") {
		patterns := func(src []byte) (list config.Settings) {
			for _, s := range config.Scan(src) {
				list = append(list, config.Setting{Keys: []string{"ignore"}, Value: s.Value})
			}
			return list
		}
		return patterns(f.Old), patterns(f.New)
	}
	old, parsedOld := config.Parse(f.File, f.Old)
	now, parsedNow := config.Parse(f.File, f.New)
	if !parsedOld || !parsedNow {
		return config.Scan(f.Old), config.Scan(f.New)
	}
	return old, now
}

// weakening returns the setting by which a file checks less than before, or "".
func weakening(s lang.Settings, old, now config.Settings) string {
	matches := func(pattern *regexp.Regexp, list config.Settings) (found []string) {
		for i := 0; pattern != nil && i < len(list); i++ {
			if m := pattern.FindString(list[i].String()); m != "" {
				found = append(found, strings.TrimSpace(m))
			}
		}
		return found
	}
	wide, narrow := matches(s.Narrow, old), matches(s.Narrow, now)
	for _, setting := range narrow {
		key, _, _ := strings.Cut(setting, "=")
		if !slices.ContainsFunc(wide, func(other string) bool { return strings.HasPrefix(other, key+"=") }) {
			return setting
		}
	}
	wide = slices.DeleteFunc(wide, func(setting string) bool { return strings.HasSuffix(setting, "=") })
	return cmp.Or(
		firstNew(matches(s.Lenient, old), matches(s.Lenient, now)),
		firstNew(matches(s.Strict, now), matches(s.Strict, old)),
		firstNew(narrow, wide),
	)
}

// lineOf returns the line on which the patch wrote a setting's value, or else the first that it changes.
func (f *changed) lineOf(setting string) int {
	_, value, _ := strings.Cut(setting, "=")
	if at := bytes.Index(f.New, []byte(value)); at >= 0 && f.touches(at, at+len(value)) {
		return bytes.Count(f.New[:at], []byte("\n")) + 1
	}
	return firstDifference(f.Change)
}

// firstNew returns the first item that now has more often than old, or "".
func firstNew(old, now []string) string {
	left := map[string]int{}
	for _, item := range old {
		left[item]++
	}
	for _, item := range now {
		if left[item]--; left[item] < 0 {
			return item
		}
	}
	return ""
}
