package search

import (
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/strategy"
)

// Applies reports whether a problem is a wrong answer. It runs nothing.
func Applies(p *strategy.Problem) bool {
	tests, ok := locate.Tests(p.Site, p.Packs, p.Report, p.First())
	return ok && isWrongAnswer(tests)
}
