package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
)

// A Format is a language for data.
type Format string

// The formats. JSONC is JSON with comments and trailing commas.
const (
	JSON  Format = "JSON"
	JSONC Format = "JSON with comments"
	TOML  Format = "TOML"
	YAML  Format = "YAML"
)

var allowsComments = regexp.MustCompile(`(^|/)([tj]sconfig.*|\.eslintrc|deno|turbo|nx|devcontainer|\.vscode/.*)\.json$|\.jsonc$`)

// FormatOf returns a file's format by its name, or "".
func FormatOf(file string) Format {
	if allowsComments.MatchString(file) {
		return JSONC
	}
	return map[string]Format{".json": JSON, ".toml": TOML, ".yaml": YAML, ".yml": YAML}[path.Ext(file)]
}

// A SyntaxError says why a file does not parse, and at about which line.
type SyntaxError struct {
	Line    int
	Message string
}

var saysLine = regexp.MustCompile(`line (\d+)(?:, column \d+)?: (.*)`)

// Decode returns a file's value as plain maps and lists. Of YAML it returns a list of its documents.
func (f Format) Decode(src []byte) (value any, fault *SyntaxError) {
	src = bytes.TrimPrefix(src, []byte(source.BOM))
	var err error
	switch f {
	case JSONC:
		if src, err = hujson.Standardize(bytes.Clone(src)); err == nil {
			err = json.Unmarshal(src, &value)
		}
	case JSON:
		err = json.Unmarshal(src, &value)
	case TOML:
		err = toml.Unmarshal(src, &value)
	case YAML:
		value, err = documents(src)
	}
	if err == nil {
		return value, nil
	}
	fault = &SyntaxError{Line: 1, Message: strings.TrimPrefix(strings.TrimPrefix(err.Error(), "toml: "), "yaml: ")}
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		fault.Line, _ = source.Position(src, max(int(e.Offset)-1, 0))
	} else if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		fault.Line, _ = e.Position()
	} else if m := saysLine.FindStringSubmatch(err.Error()); m != nil {
		fault.Line, _ = strconv.Atoi(m[1])
		fault.Message = m[2]
	}
	return nil, fault
}

func documents(src []byte) (all []any, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(src)); ; {
		var document any
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		all = append(all, document)
	}
}

// Flatten returns a decoded value as Settings.
func Flatten(value any) (list Settings) {
	list.addValue(nil, value)
	return list
}

// Without returns the settings that another list does not have.
func (list Settings) Without(other Settings) (rest Settings) {
	has := make(map[string]bool, len(other))
	for _, s := range other {
		has[s.String()] = true
	}
	for _, s := range list {
		if !has[s.String()] {
			rest = append(rest, s)
		}
	}
	return rest
}
