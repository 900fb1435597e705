package ops

import (
	"context"
	"slices"
	"sync"
)

// slots is a semaphore that takes users in turn. One user's requests keep their order.
type slots struct {
	mu     sync.Mutex
	free   int
	line   []*request     // the oldest first
	served map[string]int // when each user last got a slot, by clock
	clock  int
}

type request struct {
	user    string
	granted chan struct{}
}

func newSlots(n int) *slots { return &slots{free: n, served: map[string]int{}} }

// take waits for a slot, which the caller must give back.
func (s *slots) take(ctx context.Context, user string) error {
	r := &request{user, make(chan struct{})}
	s.change(func() { s.line = append(s.line, r) })
	select {
	case <-r.granted:
		return nil
	case <-ctx.Done():
	}
	s.change(func() {
		if i := slices.Index(s.line, r); i >= 0 {
			s.line = slices.Delete(s.line, i, i+1)
		} else {
			s.free++ // it was granted meanwhile
		}
	})
	return ctx.Err()
}

func (s *slots) give() { s.change(func() { s.free++ }) }

// change calls do under the lock. Each slot that is then free goes to the user who has gone longest without one.
func (s *slots) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
	for s.free > 0 && len(s.line) > 0 {
		next := slices.MinFunc(s.line, func(a, b *request) int { return s.served[a.user] - s.served[b.user] })
		s.line = slices.DeleteFunc(s.line, func(r *request) bool { return r == next })
		s.free--
		s.clock++
		s.served[next.user] = s.clock
		close(next.granted)
	}
	// With no one waiting, the past decides nothing.
	if s.free > 0 {
		clear(s.served)
	}
}
