package hook

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"
)

// A handler is one hook in an agent's settings.
type handler struct {
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
	Timeout int64  `json:"timeout"`
	// LoopLimit is null for Cursor, which else ignores a hook after five follow-ups. darn has a limit of its own.
	LoopLimit json.RawMessage `json:"loop_limit,omitempty"`
}

// Add returns an agent's settings with a hook that runs a shell line, for so long at most. Nil is a file that is
// not there. An earlier hook of darn's is replaced where it stands. All other bytes stay.
func (a *Agent) Add(settings []byte, call string, limit time.Duration) ([]byte, error) {
	d, err := parse(settings)
	if err != nil {
		return nil, err
	}
	if a.cursor && d.at(path{"version"}) == nil {
		d.add(nil, "version", 1)
	}
	for _, event := range []string{a.begin, a.end} {
		h := handler{Type: "command", Command: a.guarded(call), Timeout: int64(limit / a.unit)}
		var entry any = map[string][]handler{"hooks": {h}}
		if a.cursor {
			if h.Type = ""; event == a.end {
				h.LoopLimit = json.RawMessage("null")
			}
			entry = h
		}
		if own := a.own(d, event); own != nil {
			d.set(own.to("command"), h.Command)
			d.set(own.to("timeout"), h.Timeout)
			continue
		}
		if err := d.need(path{"hooks"}, map[string]any{}); err != nil {
			return nil, err
		}
		if err := d.need(path{"hooks", event}, []any{}); err != nil {
			return nil, err
		}
		d.add(path{"hooks", event}, "", entry)
	}
	return d.bytes()
}

// Remove returns the settings without darn's hooks, and without what only held them. It returns nil if that is all.
func (a *Agent) Remove(settings []byte) ([]byte, error) {
	d, err := parse(settings)
	if err != nil {
		return nil, err
	}
	found := false
	for _, event := range []string{a.end, a.begin} {
		for own := a.own(d, event); own != nil && d.err == nil; own = a.own(d, event) {
			found = true
			d.remove(own)
			if list := own.parent(); list[len(list)-1] == "hooks" && d.bare(list) {
				d.remove(list.parent()) // a group is nothing without its hooks
			}
			for _, holder := range []path{{"hooks", event}, {"hooks"}} {
				if d.bare(holder) {
					d.remove(holder)
				}
			}
		}
	}
	if !found {
		return settings, nil
	}
	if rest := string(bytes.Join(bytes.Fields(d.text), nil)); slices.Contains([]string{"{}", `{"version":1}`}, rest) {
		return nil, nil
	}
	return d.bytes()
}

// own returns the place of darn's handler for an event, or nil.
func (a *Agent) own(d *document, event string) path {
	for _, entry := range d.elements(path{"hooks", event}) {
		for _, h := range append(d.elements(entry.to("hooks")), entry) {
			if Calls(d.stringAt(h.to("command")), a.Name) {
				return h
			}
		}
	}
	return nil
}
