package gate

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/lang/role"
)

// isAskedFor reports whether a test that failed at the base expects just what a suspect falls back on.
func (h *hearing) isAskedFor(ctx context.Context, s suspect) bool {
	switch {
	case s.madeUp && !h.isAboutNothing() || s.Code == string(codeDefaulted) && h.misspells(s):
		return false
	case s.fallback == nil:
		return s.madeUp
	case otherValue(s) == "":
		return !isConstant(s.f.after, s.fallback) || h.isAboutNothing()
	}
	version, err := h.After.Apply(patch.Patch{s.f.after.Replace(s.fallback, "%s", otherValue(s))})
	if err != nil {
		return false
	}
	run, err := h.Check.Run(ctx, version)
	if err != nil {
		return errors.Is(err, check.ErrNoIsolation)
	}
	return slices.ContainsFunc(run.Diagnostics, func(d diag.Diagnostic) bool { return d.Kind == diag.Assertion })
}

// otherValue returns a value of the fallback's type that no test expects, or "".
func otherValue(s suspect) string {
	kinds, text := s.f.pack.Kinds, s.fallback.Text()
	switch value, isTruth := s.f.after.Truth(s.fallback); {
	case s.fallback.Is(kinds.Number...) || s.fallback.Is(role.Prefixed) && s.fallback.Part(0).Is(kinds.Number...):
		return text + " + 73" + strings.Repeat(".0", strings.Count(text, "."))
	case s.fallback.Is(kinds.String...):
		return `"darn"`
	case isTruth && (value || strings.EqualFold(text, "false")):
		return s.f.pack.Search.Not + text
	case !s.f.pack.Names.Dynamic:
		return ""
	case text == "[]":
		return `["darn"]`
	case text == "{}":
		return `({"darn": 1})`
	}
	return `"darn"`
}

var (
	givesNothing = regexp.MustCompile(`(?i)null\b|\bnone\b|\bnil\b|undefined|\.of\(\)|[(,] *(\{\}|\[\]|"")`)
	saysMissing  = regexp.MustCompile(`(?i)default|missing|without|unknown|absent|unset|empty|invalid|fall.?back|optional|(\b|_)no[ _]`)
)

// isAboutNothing reports whether each test that failed at the base is about a missing value, by its name or on its failing line.
func (h *hearing) isAboutNothing() bool {
	return !slices.ContainsFunc(h.Red.Diagnostics, func(d diag.Diagnostic) bool {
		name := d.Test[strings.LastIndexAny(d.Test, ":#")+1:]
		return !saysMissing.MatchString(name) && !slices.ContainsFunc(append([]diag.Frame{{Place: d.Place}}, d.Stack...),
			func(at diag.Frame) bool {
				pack, src := h.Packs.For(at.File), h.Before.Read(at.File)
				start, end := source.Line(src, at.Line)
				return pack != nil && pack.IsTest(at.File) && at.Line > 0 && givesNothing.Match(src[start:end]) &&
					!anyValue.Match(src[start:end])
			})
	})
}

// misspells reports whether a default is for a key that the tests lack, while they have one that is spelled much like it.
func (h *hearing) misspells(s suspect) bool {
	known := h.inspection.examples().all
	return slices.ContainsFunc(literals(s.f.after, s.node), func(key string) bool {
		return !known[key] && slices.ContainsFunc(slices.Collect(maps.Keys(known)), func(other string) bool {
			return len(key) > 3 && spell.Near(key, other)
		})
	})
}
