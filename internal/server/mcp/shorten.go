package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/server/ops"
)

// The sizes in bytes to which a reply is cut, and that of get_run, which is asked for what others leave out.
const maxReply, maxRun = 16 << 10, 64 << 10

// pages names the lists that have a cursor, which would skip what was cut from them.
var pages = []string{"intents", "reviews", "apps"}

// forTerminals matches a sentence of a run's advice that names a flag or a command, where the reply names a tool's argument.
var forTerminals = regexp.MustCompile(` ?[A-Z][^.]*(--(budget|repair-mode)\b|darn resume )[^.]*\.?`)

// shorten returns a reply as JSON that a model can afford to read. It keeps the fields and their types, and cuts
// the longest texts and lists, ever shorter until the whole fits. shortened says what is missing.
func shorten(reply ops.Reply, size int) []byte {
	for level := 0; ; level++ {
		c := cutter{text: max(maxRun>>level, 200), items: max(1024>>level, 1), cut: map[string]bool{}}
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
		if next := strings.TrimSpace(forTerminals.ReplaceAllString(own, "") + " " + reply.Next); next != "" {
			fields["next"] = next
		}
		if steps, ok := fields["steps"].([]any); ok {
			fields["steps"] = slices.DeleteFunc(steps, func(step any) bool { return forTerminals.MatchString(fmt.Sprint(step)) })
		}
		if len(c.cut) > 0 {
			more, _ := fields["shortened"].(string)
			fields["shortened"] = strings.TrimSpace("These are not whole: " + strings.Join(slices.Sorted(maps.Keys(c.cut)),
				", ") + ". " + more)
		}
		if text := encode(fields); len(text) <= size || c.items == 1 {
			return text
		}
	}
}

// encode returns plain data as JSON, with no more escapes than it needs.
func encode(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes())
}

type cutter struct {
	text, items int
	cut         map[string]bool // by key
}

func (c cutter) value(key string, value any) any {
	switch v := value.(type) {
	case string:
		// Output has its start at one end and its verdict at the other.
		if len(v) > c.text && key != "next_cursor" && key != "next" {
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
