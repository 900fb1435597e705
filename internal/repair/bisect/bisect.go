// Package bisect finds the hunk of a history that brought a failure. Its states exist only in memory.
package bisect

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
)

// Bound is the most probes for so many candidates, if every state can be judged: ⌈log₂ M⌉ and one for each end.
func Bound(candidates int) int { return bits.Len(uint(max(candidates, 1)-1)) + 2 }

// A Search is a failure of the last state, and how to look for it in the others.
type Search struct {
	Failure   diag.Diagnostic
	Run       func(context.Context, *source.Project) (*diag.Report, error)
	MaxProbes int
	Notify    func(Probe)
}

// A Probe is the verdict on one state, and the uncertainty that it leaves.
type Probe struct {
	Passed bool
	// Inconclusive is true if it fails in another way, which says nothing.
	Inconclusive bool
	Bits         float64
}

func (p Probe) String() string {
	verdict := "FAIL"
	if p.Passed {
		verdict = "PASS"
	} else if p.Inconclusive {
		verdict = "FAIL in another way, so this state cannot be judged"
	}
	return fmt.Sprintf("Verifier: %s; %.2f bits left", verdict, p.Bits)
}

// Found is the last of the hunks that may have brought the failure.
type Found struct {
	Hunk
	// Left counts those hunks. It is 0 if the failure is older than the history.
	Left int
}

// A search knows that state bad has the failure, and takes it that state good has not.
type search struct {
	*History
	Search
	good, bad int
	unjudged  map[int]bool
	probes    int
}

// Find halves the candidates until one is left, or only states that cannot be judged lie between them.
func (h *History) Find(ctx context.Context, options Search) (Found, error) {
	s := &search{History: h, Search: options, bad: h.Len(), unjudged: map[int]bool{}}
	for k := s.next(); k > 0 && s.probes < s.MaxProbes; k = s.next() {
		p, err := s.probe(ctx, s.state(k, -1))
		switch {
		case err != nil:
			return Found{}, err
		case p.Inconclusive:
			s.unjudged[k] = true
		case p.Passed:
			s.good = k
		default:
			s.bad = k
		}
		s.report(p)
	}
	// The oldest state is probed only if nothing has passed.
	if s.good == 0 && s.bad > 0 {
		p, err := s.probe(ctx, s.state(0, -1))
		if err != nil {
			return Found{}, err
		}
		if s.report(p); !p.Passed && !p.Inconclusive {
			return Found{}, nil
		}
	}
	if err := s.revertEach(ctx); err != nil || s.bad == 0 {
		return Found{}, err
	}
	return Found{s.describe(s.bad - 1), s.bad - s.good}, nil
}

// next returns the state to probe, or 0. Of those that keep the bound it takes the most whole, and then
// the one nearest to the middle. Once such a one could not be judged, it prefers whole states further out.
func (s *search) next() int {
	size := s.bad - s.good
	half, middle, misses := 1<<bits.Len(uint(max(size, 1)-1))/2, float64(s.good+s.bad)/2, 0
	var open []int
	for k := s.good + 1; k < s.bad; k++ {
		if s.unjudged[k] {
			misses++
		} else {
			open = append(open, k)
		}
	}
	if len(open) == 0 {
		return 0
	}
	// States that cannot be judged come in stretches, so it steps away by a growing stride, to each side in turn.
	if misses > 0 {
		middle += float64(size) * (0.5 - math.Exp2(-1-float64((misses+1)/2))) * float64(misses%2*2-1)
	}
	rank := func(k int) int {
		if misses == 0 && (k-s.good > half || s.bad-k > half) {
			return -1
		}
		return s.wholeness(k)
	}
	return slices.MinFunc(open, func(a, b int) int {
		return cmp.Or(rank(b)-rank(a), cmp.Compare(math.Abs(float64(a)-middle), math.Abs(float64(b)-middle)))
	})
}

// revertEach serves a commit whose hunks build only together: it takes each back alone.
func (s *search) revertEach(ctx context.Context) error {
	if s.bad-s.good < 2 || s.hunks[s.good].step != s.hunks[s.bad-1].step {
		return nil
	}
	for i, whole := s.good, s.bad; i < s.bad && s.bad-s.good > 1 && s.probes < s.MaxProbes; i++ {
		p, err := s.probe(ctx, s.state(whole, i))
		if err != nil {
			return err
		}
		if p.Passed {
			s.good, s.bad = i, i+1
		}
		s.report(p)
	}
	return nil
}

func (s *search) report(p Probe) {
	p.Bits = math.Log2(float64(s.bad - s.good))
	s.Notify(p)
}

// probe judges a state by the one failure. Beside others, only a test that is seen to pass shows that it is not there.
func (s *search) probe(ctx context.Context, state *source.Project) (Probe, error) {
	s.probes++
	r, err := s.Run(ctx, state)
	switch test := s.Failure.Test; {
	case err != nil:
		return Probe{}, err
	case r.Passed || test != "" && r.Tests[test] == diag.Passed:
		return Probe{Passed: true}, nil
	case test != "" && r.Tests[test] == diag.Failed:
		return Probe{}, nil
	}
	return Probe{Inconclusive: !slices.ContainsFunc(r.Diagnostics, s.Failure.Is)}, nil
}
