package mcp

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/server/ops"
)

// maxReply is the size in bytes to which a reply is cut.
const maxReply = 16 << 10

// pages names the lists that have a cursor, which would skip what was cut from them.
var pages = []string{"intents", "reviews", "apps"}

// shorten returns a reply as JSON that a model can afford to read. It keeps the fields and their types, and cuts
// the longest texts and lists, ever shorter until the whole fits. shortened says what is missing.
func shorten(reply ops.Reply) []byte {
	for level := 0; ; level++ {
		c := cutter{text: max(4000>>level, 200), items: max(64>>level, 1), cut: map[string]bool{}}
		fields := map[string]any{}
		for key, raw := range reply.Fields {
			var value any
			_ = json.Unmarshal(raw, &value) // darn wrote it
			fields[key] = c.value(key, value)
		}
		// These are for the page and for later walks.
		if _, walk := fields["map"]; walk {
			fields["map"], fields["tried"] = []any{}, []any{}
			maps.DeleteFunc(c.cut, func(key string, _ bool) bool { return key == "map" || key == "tried" })
		}
		own, _ := fields["next"].(string)
		if next := strings.TrimSpace(own + " " + reply.Next); next != "" {
			fields["next"] = next
		}
		if len(c.cut) > 0 {
			fields["shortened"] = "These are not whole: " + strings.Join(slices.Sorted(maps.Keys(c.cut)), ", ") + "."
		}
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if _ = encoder.Encode(fields); text.Len() <= maxReply || c.items == 1 {
			return []byte(strings.TrimSpace(text.String()))
		}
	}
}

type cutter struct {
	text, items int
	cut         map[string]bool // by key
}

func (c cutter) value(key string, value any) any {
	switch v := value.(type) {
	case string:
		// Output has its start at one end and its verdict at the other.
		if len(v) > c.text && key != "next_cursor" {
			c.cut[key] = true
			return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out]\n%s", v[:c.text/2], len(v)-c.text, v[len(v)-c.text/2:]), "")
		}
	case []any:
		if len(v) > c.items && !slices.Contains(pages, key) {
			c.cut[key], v = true, v[:c.items]
		}
		for i := range v {
			v[i] = c.value(key, v[i])
		}
		return v
	case map[string]any:
		for name := range v {
			v[name] = c.value(name, v[name])
		}
	}
	return value
}
