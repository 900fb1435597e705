package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
)

const blanks = " \t\r\n"

// A path leads to a value, by the names of members and the indexes of elements.
type path []any

func (p path) to(step any) path { return append(slices.Clip(p), step) }
func (p path) parent() path     { return p[:len(p)-1] }

// A document is JSON, perhaps with comments, that is edited by splicing bytes in the layout that it has.
type document struct {
	text                 []byte
	root                 hujson.Value
	bom, indent, newline string
	err                  error // of the first edit that left no JSON
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)"`)

func parse(text []byte) (*document, error) {
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is not saved as UTF-8")
	}
	d := &document{indent: "  ", newline: newlineOf(text)}
	if rest, ok := bytes.CutPrefix(text, []byte(source.BOM)); ok {
		d.bom, text = source.BOM, rest
	}
	if len(bytes.Trim(text, blanks)) == 0 {
		text = []byte("{}" + d.newline)
	}
	if m := firstIndent.FindSubmatch(text); m != nil {
		d.indent = string(m[1])
	}
	if d.splice(0, 0, string(text)); d.err != nil {
		return nil, errors.New(strings.TrimPrefix(d.err.Error(), "hujson: "))
	}
	if d.root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	return d, nil
}

func newlineOf(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

func (d *document) bytes() ([]byte, error) { return append([]byte(d.bom), d.text...), d.err }

func (d *document) splice(from, to int, text string) {
	if d.err == nil {
		d.text = slices.Concat(d.text[:from], []byte(text), d.text[to:])
		d.root, d.err = hujson.Parse(d.text)
	}
}

// An item is a member of an object, or an element of an array.
type item struct {
	step         any
	first, value *hujson.Value // first is a member's name
}

func itemsOf(v *hujson.Value) (items []item) {
	if v == nil {
		return nil
	}
	switch c := v.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			m := &c.Members[i]
			items = append(items, item{m.Name.Value.(hujson.Literal).String(), &m.Name, &m.Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			items = append(items, item{i, &c.Elements[i], &c.Elements[i]})
		}
	}
	return items
}

// find returns the index of the item that a step leads to, or -1. Of two members with one name, the last counts.
func find(items []item, step any) int {
	for i, it := range slices.Backward(items) {
		if it.step == step {
			return i
		}
	}
	return -1
}

// at returns the value at a path, or nil.
func (d *document) at(p path) *hujson.Value {
	v := &d.root
	for _, step := range p {
		items := itemsOf(v)
		i := find(items, step)
		if i < 0 {
			return nil
		}
		v = items[i].value
	}
	return v
}

func (d *document) elements(p path) (paths []path) {
	for _, it := range itemsOf(d.at(p)) {
		if _, isElement := it.step.(int); isElement {
			paths = append(paths, p.to(it.step))
		}
	}
	return paths
}

func (d *document) stringAt(p path) string {
	if v := d.at(p); v != nil && v.Value.Kind() == '"' {
		return v.Value.(hujson.Literal).String()
	}
	return ""
}

// bare reports whether an object or array holds nothing, not even a comment.
func (d *document) bare(p path) bool {
	v := d.at(p)
	return v != nil && len(bytes.Trim(d.text[v.StartOffset+1:v.EndOffset-1], blanks)) == 0
}

// need adds an empty object or array as a member, unless there is one of that kind.
func (d *document) need(p path, empty any) error {
	v, name := d.at(p), p[len(p)-1].(string)
	if v == nil {
		d.add(p.parent(), name, empty)
	} else if want := encode(empty, "", ""); byte(v.Value.Kind()) != want[0] {
		line, _ := source.Position(d.text, v.StartOffset)
		return fmt.Errorf("line %d: %q should have the form %c…%c", line, name, want[0], want[1])
	}
	return d.err
}

// set gives an object's member a number or a string.
func (d *document) set(p path, value any) {
	if v := d.at(p); v != nil {
		d.splice(v.StartOffset, v.EndOffset, encode(value, "", ""))
	} else {
		d.add(p.parent(), p[len(p)-1].(string), value)
	}
}

// add puts a value at the end of an array, or with a name at the end of an object.
func (d *document) add(p path, name string, value any) {
	if d.err != nil {
		return
	}
	v := d.at(p)
	items, inside, margin := itemsOf(v), d.text[:v.EndOffset-1], d.marginAt(v.StartOffset)
	end, inner := len(bytes.TrimRight(inside, blanks)), margin+d.indent
	if name != "" {
		name = encode(name, "", "") + ": "
	}
	if len(items) > 0 && bytes.ContainsRune(items[len(items)-1].first.BeforeExtra, '\n') {
		inner = d.marginAt(items[len(items)-1].first.StartOffset)
	}
	text := strings.ReplaceAll("\n"+inner+name+encode(value, inner, d.indent), "\n", d.newline)
	switch oneLine := !bytes.ContainsRune(inside[v.StartOffset:], '\n'); {
	case oneLine && len(items) == 0:
		text += d.newline + margin
	case oneLine:
		text = " " + name + encode(value, "", "")
	}
	if len(items) == 0 {
		d.splice(end, end, text)
	} else if last := items[len(items)-1].value; d.commaAfter(last) >= 0 {
		d.splice(end, end, text+",")
	} else {
		// A comment stays beside the item that it speaks of.
		d.splice(last.EndOffset, end, ","+string(d.text[last.EndOffset:end])+text)
	}
}

// remove takes an item out with one comma, and leaves the comments around it.
func (d *document) remove(p path) {
	items := itemsOf(d.at(p.parent()))
	i := find(items, p[len(p)-1])
	if i < 0 {
		return
	}
	it, kept := items[i], ""
	from, to := it.first.StartOffset, it.value.EndOffset
	if comma := d.commaAfter(it.value); comma >= 0 {
		kept, to = string(d.text[to:comma]), comma+1
	}
	// The line break before it may end a comment, and must then stay unless another follows.
	lead := bytes.TrimRight(it.first.BeforeExtra, blanks)
	if rest := kept + string(d.text[to:]); len(lead) == 0 || strings.HasPrefix(rest, d.newline) {
		from -= len(it.first.BeforeExtra) - len(lead)
	}
	if d.commaAfter(it.value) < 0 && i > 0 {
		comma := d.commaAfter(items[i-1].value)
		kept, from = string(d.text[comma+1:from]), comma
	}
	d.splice(from, to, kept)
}

func (d *document) commaAfter(v *hujson.Value) int {
	if at := v.EndOffset + len(v.AfterExtra); d.text[at] == ',' {
		return at
	}
	return -1
}

// marginAt returns the indentation of the line that has an offset.
func (d *document) marginAt(offset int) string {
	line := d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func encode(value any, margin, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, indent)
	_ = encoder.Encode(value) // it is plain data
	return strings.TrimSuffix(text.String(), "\n")
}
