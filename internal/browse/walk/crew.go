package walk

import (
	"slices"
	"sync"

	"github.com/darn/darn/internal/browse/browser"
)

// maxScreenshots is how many states get a screenshot.
const maxScreenshots = 20

// maxAhead is how many buttons are used in a row before their turn.
const maxAhead = 3

// A result is what came of a move.
type result struct {
	observation
	err      error
	findings []Finding
	// login is what the tab had after it logged in, and outlines holds those of the move's siblings.
	login    *browser.Login
	outlines []browser.Outline
	// next is what came of using one of the page's controls at once, which spares a load.
	next        *result
	nextControl string
}

// A job is a move that a tab is making.
type job struct {
	move
	done chan result
}

// A crew is the tabs of a walk. It opens them as they are needed.
type crew struct {
	*Session
	idle  chan *driver
	slots chan struct{} // one for each tab that may yet be opened
	busy  sync.WaitGroup

	mu       sync.Mutex
	pictures map[string][]byte // by lookOf
}

func newCrew(s *Session, tabs int) *crew {
	c := &crew{Session: s, idle: make(chan *driver, tabs), slots: make(chan struct{}, tabs), pictures: map[string][]byte{}}
	c.idle <- s.first
	for range tabs - 1 {
		c.slots <- struct{}{}
	}
	return c
}

// start has a move made. With ahead, the tab goes on with the buttons of the page that it comes to.
func (c *crew) start(m move, ahead, grow bool) job {
	j := job{m, make(chan result, 1)}
	if m.early != nil {
		j.done <- *m.early
		return j
	}
	c.busy.Go(func() {
		d, err := c.hire(grow)
		if err != nil {
			j.done <- result{err: err}
			return
		}
		r := c.make(d, m, ahead)
		c.idle <- d
		j.done <- r
	})
	return j
}

// hire returns a tab that is idle. With grow, that may be a new one.
func (c *crew) hire(grow bool) (*driver, error) {
	slots := c.slots
	if !grow || len(c.idle) > 0 {
		slots = nil
	}
	select {
	case d := <-c.idle:
		return d, nil
	case <-slots:
		return c.newDriver()
	}
}

// dismiss waits for the tabs, and closes all but the session's first.
func (c *crew) dismiss() {
	c.busy.Wait()
	for len(c.idle) > 0 {
		if d := <-c.idle; d != c.first {
			d.tab.Close()
		}
	}
}

func (c *crew) make(d *driver, m move, ahead bool) (r result) {
	if m.siblings != nil {
		return d.compare(m)
	}
	how := manner{hold: !m.alone, arrived: func(page browser.Page) { c.photograph(d, page) }}
	if r.observation, r.err = d.visit(m.route, how); r.err != nil || r.Held {
		return r
	}
	if m.Kind == "login" && !r.failed {
		r.login, _ = d.tab.Login() // without it, each trail logs in by itself
	}
	r.findings = d.findings(m.completed(r.observation), m.Names, r.observation)
	if ahead && len(r.findings) == 0 && !r.Filled && r.page.Login == nil {
		d.goAhead(&r, m.trail[0], how)
	}
	return r
}

// goAhead uses the first button of the page that a step has led to, then the first that this has brought up, and so on.
func (d *driver) goAhead(r *result, start Step, how manner) {
	var earlier []browser.Control
	for range maxAhead {
		at := slices.IndexFunc(r.page.Controls, func(c browser.Control) bool {
			known := slices.ContainsFunc(earlier, func(e browser.Control) bool { return e.Selector == c.Selector && e.Label == c.Label })
			return c.Kind == "click" && !c.Shared && !c.Posts && !destructive(c) && !known
		})
		if at < 0 || r.failed {
			return
		}
		step, next := stepOf(r.page.Controls[at], r.page.URL), &result{}
		how.hold, how.lacking = true, r.lacking
		// Whatever needs a closer look gets it in its turn.
		next.observation, next.err = d.follow([]Step{step}, how)
		if next.err != nil || !next.Effect || next.Filled || next.Unauthorized || next.page.Login != nil ||
			!next.Held && len(d.findings([]Step{start, step}, nil, next.observation)) > 0 {
			return
		}
		if r.next, r.nextControl = next, step.Selector; next.Loaded || len(next.Blocked) > 0 {
			return
		}
		earlier, r = append(earlier, r.page.Controls...), next
	}
}

// completed returns a move's trail, with its last step as it was taken.
func (m move) completed(seen observation) []Step {
	trail := slices.Clone(m.trail)
	if last := seen.steps[len(seen.steps)-1]; last.Action != "goto" {
		trail[len(trail)-1] = m.step().taken(seen.Outcome)
	}
	return trail
}

func lookOf(page browser.Page) string { return digest(Pattern(page.URL), page.Shape) }

// photograph takes a screenshot of a page, if it is among the first of their looks.
func (c *crew) photograph(d *driver, page browser.Page) {
	look := lookOf(page)
	c.mu.Lock()
	_, known := c.pictures[look]
	wanted := c.Screenshots != "" && !known && len(c.pictures) < maxScreenshots
	if wanted {
		c.pictures[look] = nil
	}
	c.mu.Unlock()
	if wanted {
		image := d.tab.Screenshot("")
		c.mu.Lock()
		defer c.mu.Unlock()
		c.pictures[look] = image
	}
}
