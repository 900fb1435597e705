package walk

import (
	"slices"

	"github.com/darn/darn/internal/browse/browser"
)

const (
	// perPattern is how many addresses of one pattern are opened in any case, and perFolder how many of a large folder.
	perPattern, perFolder = 3, 5
	// manySiblings is the number of pages in a folder from which they count as one pattern.
	manySiblings = 20
	// maxCompared is how many more of either are compared with those, and maxUnlike how many of them are opened if they differ.
	maxCompared, maxUnlike = 200, 100
	// outlinesAtOnce is how many pages are fetched together.
	outlinesAtOnce = 6
)

// Why a link is left out.
const (
	likeOthers = "it is like others that were visited"
	madeAlike  = "its page is made like others that were visited"
	tooMany    = "too many of its siblings were looked at already"
)

// A folder is what is known of the pages of one pattern.
type folder struct {
	// opened holds the addresses that were opened in any case.
	opened []string
	// drawn is true if a script has made one of those, so that the HTML of another says nothing.
	drawn            bool
	compared, unlike int
	shapes, sources  map[string]bool
}

func (e *explorer) folder(group string) *folder {
	if e.folders[group] == nil {
		e.folders[group] = &folder{shapes: map[string]bool{}, sources: map[string]bool{}}
	}
	return e.folders[group]
}

// compare goes to a move's page, and fetches the outlines of its siblings from there.
func (d *driver) compare(m move) (r result) {
	if _, r.err = d.visit(m.route, manner{hold: true}); r.err != nil {
		return r
	}
	for some := range slices.Chunk(m.siblings, outlinesAtOnce) {
		var addresses []string
		for _, sibling := range some {
			addresses = append(addresses, d.absolute(d.Rules.Account.Show(sibling.step().URL)))
		}
		outlines, err := d.tab.Outlines(addresses)
		if err != nil {
			break // the rest is opened
		}
		r.outlines = append(r.outlines, outlines...)
	}
	return r
}

// sample has the links of a page that are beyond the number for their pattern compared with those that are opened.
func (e *explorer) sample(extra []move) {
	if len(extra) == 0 {
		return
	}
	// The page of the first is opened, for its cookies.
	m := move{trail: extra[0].trail, route: extra[0].route, phase: sampling}
	m.route = []Step{open(e.starts[0])}
	m.route[0].member = isMember(m.trail) && e.door.trail != nil
	known := map[string]bool{}
	for _, sibling := range extra {
		f := e.folder(sibling.group)
		if f.compared++; f.compared > maxCompared {
			e.omit(&e.Unvisited, sibling.step(), tooMany)
			continue
		}
		if !known[sibling.group] && f.compared == 1 {
			for _, address := range f.opened {
				m.siblings = append(m.siblings, move{trail: []Step{open(address)}, group: sibling.group})
			}
		}
		known[sibling.group], m.siblings = true, append(m.siblings, sibling)
	}
	if m.siblings != nil {
		e.agenda.add(m)
	}
}

// sift queues the siblings whose pages are unlike all that have been opened, or cannot be told from their HTML.
func (e *explorer) sift(siblings []move, outlines []browser.Outline) {
	for i, m := range siblings {
		f, outline := e.folder(m.group), browser.Outline{}
		if i < len(outlines) {
			outline = outlines[i]
		}
		untold := f.drawn || outline.Shape == "" || f.sources[outline.Source]
		m.odd, m.phase = outline.Shape != "" && !f.shapes[outline.Shape], sampling
		f.shapes[outline.Shape], f.sources[outline.Source] = true, outline.Source != ""
		switch {
		case m.route == nil: // it was opened already
		case !untold && !m.odd:
			e.omit(&e.Unvisited, m.step(), madeAlike)
		case f.unlike >= maxUnlike:
			e.omit(&e.Unvisited, m.step(), tooMany)
		default:
			f.unlike++
			e.agenda.add(m)
		}
	}
}
