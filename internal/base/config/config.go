// Package config reads files of settings, whatever their format, as one flat list.
package config

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
)

// A Setting is one word of a value. A list, or a line of flags, gives one for each of its words.
type Setting struct {
	Keys  []string // from the outermost table inwards
	Value string   // empty for an empty list or table
}

// String writes it as in "tool ruff select=E".
func (s Setting) String() string { return strings.Join(s.Keys, " ") + "=" + s.Value }

// Settings are those of one file.
type Settings []Setting

// Has reports whether there is a table or a value under some keys.
func (list Settings) Has(keys ...string) bool {
	return slices.ContainsFunc(list, func(s Setting) bool { return len(s.Keys) >= len(keys) && slices.Equal(s.Keys[:len(keys)], keys) })
}

// Values returns the words that stand directly under some keys.
func (list Settings) Values(keys ...string) (values []string) {
	for _, s := range list {
		if slices.Equal(s.Keys, keys) && s.Value != "" {
			values = append(values, s.Value)
		}
	}
	return values
}

// Parse reads TOML, YAML, XML, or JSON with or without comments, by the file's name. Of a script in JavaScript it
// reads the object literals. ok is false for any other format, and for a file that does not parse.
func Parse(file string, src []byte) (list Settings, ok bool) {
	src = bytes.TrimPrefix(src, []byte(source.BOM))
	var value map[string]any
	switch path.Ext(file) {
	case ".toml":
		ok = toml.Unmarshal(src, &value) == nil
		list.addValue(nil, value)
	case ".yaml", ".yml":
		ok = yaml.Unmarshal(src, &value) == nil
		list.addValue(nil, value)
	case ".xml":
		ok = list.addXML(src)
	case ".json", ".jsonc":
		ok = list.addScript(slices.Concat([]byte("[\n"), src, []byte("\n]")))
	case ".js", ".cjs", ".mjs", ".ts", ".cts", ".mts":
		ok = list.addScript(src)
	}
	return list, ok
}

func (list *Settings) add(keys []string, text string) {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n,\"'`", r) })
	if len(words) == 0 && len(keys) > 0 {
		words = []string{""}
	}
	for _, word := range words {
		*list = append(*list, Setting{slices.Clone(keys), word})
	}
}

func (list *Settings) addValue(keys []string, value any) {
	before := len(*list)
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			list.addValue(append(keys, key), value[key])
		}
	case []any:
		for _, item := range value {
			list.addValue(keys, item)
		}
	case nil:
	default:
		list.add(keys, fmt.Sprint(value))
	}
	if len(*list) == before {
		list.add(keys, "")
	}
}

func (list *Settings) addXML(src []byte) (ok bool) {
	decoder := xml.NewDecoder(bytes.NewReader(src))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // names are ASCII in any
	var keys []string
	for {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			keys = append(keys, token.Name.Local)
			for _, attribute := range token.Attr {
				list.add(append(keys, attribute.Name.Local), attribute.Value)
			}
		case xml.EndElement:
			keys = keys[:len(keys)-1]
		case xml.CharData:
			if len(bytes.TrimSpace(token)) > 0 {
				list.add(keys, string(token))
			}
		case nil:
			return errors.Is(err, io.EOF)
		}
	}
}

func (list *Settings) addScript(src []byte) (ok bool) {
	var visit func(keys []string, n *tree.Node)
	visit = func(keys []string, n *tree.Node) {
		switch {
		case n.Is("pair"):
			visit(append(keys, strings.Trim(n.Child("key").Text(), `"'`)), n.Child("value"))
		case n.Is("object", "array") && n.Part(0) == nil:
			list.add(keys, "")
		case n.Is("string", "template_string", "member_expression") || n.Part(0) == nil:
			list.add(keys, n.Text())
		default:
			for _, part := range n.Parts() {
				visit(keys, part)
			}
		}
	}
	root := tree.Parse(tree.TypeScript, src)
	visit(nil, root)
	return root.Errors() == 0
}

var (
	comment = regexp.MustCompile(`^\s*(#|//|;)`)
	token   = regexp.MustCompile(`(-[^\s"',()\[\]{}]+)|<([\w.-]+)>|([\w*./@-]+)["']?\s*(?:[+?:]?=|:)|([\w.]+\()|([\w*./@-]+)`)
)

// Scan reads any text as keys and values, for INI files, Makefiles and build scripts, and for files that do not parse.
// A word belongs to the last key on its line, or on the line under which it is indented. The key of a
// call ends with its bracket.
func Scan(src []byte) (list Settings) {
	var keys []string
	for line := range strings.Lines(string(src)) {
		if comment.MatchString(line) {
			continue
		}
		if line[0] != ' ' && line[0] != '\t' {
			keys = nil
		}
		for _, m := range token.FindAllStringSubmatch(line, -1) {
			if key := m[2] + m[3] + m[4]; key != "" {
				keys = []string{key}
			}
			list.add(keys, m[1]+m[5])
		}
	}
	return list
}
