package browser

import (
	"errors"
	"net/url"

	"github.com/darn/darn/internal/base/regexp"
)

// Count makes the tab note which branches of a page's code run. V8 does that only for code that it has yet to compile,
// so the tab must be new.
func (t *Tab) Count() error {
	t.counting = true
	return errors.Join(t.call("Profiler.enable", object{}, nil),
		t.call("Profiler.startPreciseCoverage", object{"callCount": true, "detailed": true}, nil))
}

// library matches the scripts that a development server says are not the app's own.
var library = regexp.MustCompile(`/node_modules/|/@vite/|/@react-refresh|/webjars/|/vendor/|\.min\.js$`)

// ranUnhindered reports whether, since the last call, the app's own code has run and has left no branch out.
func (t *Tab) ranUnhindered() (ran bool) {
	var taken struct {
		Result []struct {
			URL       string `json:"url"`
			Functions []struct {
				ByBlock bool `json:"isBlockCoverage"`
				// Ranges begins with the whole function.
				Ranges []struct {
					Count int `json:"count"`
				} `json:"ranges"`
			} `json:"functions"`
		} `json:"result"`
	}
	if !t.counting || t.call("Profiler.takePreciseCoverage", object{}, &taken) != nil {
		return false
	}
	for _, script := range taken.Result {
		if u, err := url.Parse(script.URL); err != nil || u.Scheme == "" || u.Host != "" && !t.rules().Own(u) ||
			library.MatchString(u.Path) {
			continue
		}
		for _, f := range script.Functions {
			if len(f.Ranges) == 0 || f.Ranges[0].Count == 0 {
				continue
			}
			for _, block := range f.Ranges {
				if ran = true; block.Count == 0 || !f.ByBlock {
					return false
				}
			}
		}
	}
	return ran
}
