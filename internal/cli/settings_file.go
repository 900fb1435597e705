package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
)

// maxSettings is the size in bytes of the largest file of settings.
const maxSettings = 1 << 20

// A layer holds the settings of one file, or of the environment.
type layer struct {
	values map[string]any
	// place names where a key stands.
	place func(key string) string
}

func environmentLayer(known []string) layer {
	l := layer{map[string]any{}, variableOf}
	for _, key := range known {
		if value := os.Getenv(variableOf(key)); value != "" {
			l.values[key] = value
		}
	}
	return l
}

func fileLayer(path string) (l layer, err error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return l, nil
	} else if err == nil && (!info.Mode().IsRegular() || info.Size() > maxSettings) {
		return l, badSettings(path, correctIt, "it is not a file of at most 1 MiB")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return l, badSettings(path, correctIt, "%v", err)
	}
	if bytes.IndexByte(text, 0) >= 0 || !utf8.Valid(text) {
		return l, badSettings(path, "Save it again, with that encoding.", "it is not saved as UTF-8")
	}
	text = bytes.TrimPrefix(text, []byte(source.BOM))
	l.place = func(key string) string { return fmt.Sprintf("%s:%d", path, lineOf(text, key)) }
	if err = toml.Unmarshal(text, &l.values); err == nil {
		return l, nil
	}
	hint := `Each line is key = value, with a text in straight quotes, as in: command = "npm test"`
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decode.Position()
		path = fmt.Sprintf("%s:%d", path, line)
		if cause := hiddenCause(text, line); cause != "" {
			return l, badSettings(path, cause, "it is not TOML")
		}
	}
	return l, badSettings(path, hint, "it is not TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
}

// bareText matches a line whose value is a word or a time with no quotes.
var bareText = regexp.MustCompile(`^\s*[\w-]+\s*=\s*([\pL./‘“]|\d+[hms])`)

// hiddenCause names what is wrong with a line, where the parser's words would not. Otherwise it returns "".
func hiddenCause(text []byte, number int) string {
	lines := strings.Split(string(text), "\n")
	switch line := strings.TrimSuffix(lines[min(max(number, 1), len(lines))-1], "\r"); {
	case strings.Contains(line, "\r"):
		return "Its lines end in CR alone. Save it with LF or CRLF."
	case strings.HasPrefix(line, "```"):
		return "That line is a fence of Markdown. Delete it."
	case strings.ContainsAny(line, app.InvisibleSpaces):
		return "That line has a no-break or invisible space. Type a plain one."
	case bareText.MatchString(line) && !strings.HasSuffix(line, "true") && !strings.HasSuffix(line, "false"):
		return `A text needs straight quotes, as in: command = "npm test". true and false are in lower case.`
	}
	return ""
}

// lineOf returns the line on which a key or a table of that name first stands.
func lineOf(text []byte, key string) int {
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		if parts := parser.Expression().Key(); parts.Next() && string(parts.Node().Data) == key {
			return parser.Shape(parts.Node().Raw).Start.Line
		}
	}
	return 1
}
