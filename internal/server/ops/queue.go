package ops

import (
	"cmp"
	"context"
	"sync"

	"github.com/darn/darn/internal/app"
)

// A queue lets a few pieces of long work run at once.
type queue struct {
	mu      sync.Mutex
	adding  sync.Mutex // held from the search for a task's like until it is added
	slots   *slots
	waiting map[string]int     // by user; it counts what runs too
	local   map[string]*worked // the tasks of this process
	unsaved sync.Map           // by id, the tasks that have written and ended while the store took nothing
	life    context.Context    // ends when the server stops
	working sync.RWMutex       // each turn holds it for reading
}

// Open must be called before any operation. Tasks are worked on until ctx ends.
func (s *Service) Open(ctx context.Context) {
	s.slots, s.waiting, s.local, s.life = newSlots(s.Parallel), map[string]int{}, map[string]*worked{}, ctx
}

func (s *Service) full() error {
	return app.Refuse("busy", "Try again once some of it has ended.",
		"You have %d pieces of work waiting or running, which is the limit.", s.MaxQueue)
}

// Life returns the context of Open.
func (s *Service) Life() context.Context { return s.life }

// UntilStop returns a context that also ends when the server stops. The caller must cancel it.
func (s *Service) UntilStop(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	forget := context.AfterFunc(s.life, cancel)
	return ctx, func() { forget(); cancel() }
}

// Drain waits until all long work has stopped, which it does once the context of Open has ended.
func (s *Service) Drain() {
	s.working.Lock()
	defer s.working.Unlock()
}

// enter waits for the turn of work that is no task.
func (s *Service) enter(ctx context.Context, user string) (leave func(), err error) {
	count := func(change int) int {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.waiting[user] += change
		return s.waiting[user]
	}
	if count(1) > s.MaxQueue {
		count(-1)
		return nil, s.full()
	}
	release, err := s.Turn(ctx, user)
	if err != nil {
		count(-1)
		return nil, err
	}
	return func() { release(); count(-1) }, nil
}

// Turn waits until fewer than Parallel pieces of work run, and it is this user's turn.
func (s *Service) Turn(ctx context.Context, user string) (release func(), err error) {
	if err := s.slots.take(ctx, user); err != nil {
		return nil, err
	}
	s.working.RLock()
	release = func() { s.working.RUnlock(); s.slots.give() }
	if err := cmp.Or(ctx.Err(), s.life.Err()); err != nil {
		release()
		return nil, err
	}
	return release, nil
}
