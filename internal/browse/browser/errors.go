package browser

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"

	"github.com/chromedp/cdproto/runtime"
)

func frames(trace *runtime.StackTrace) (list []Frame) {
	if trace == nil {
		return nil
	}
	for _, f := range trace.CallFrames[:min(len(trace.CallFrames), 20)] {
		if u, err := url.Parse(f.URL); err == nil && u.Host != "" {
			list = append(list, Frame{URL: f.URL, Function: f.FunctionName, Line: int(f.LineNumber) + 1, Column: int(f.ColumnNumber) + 1})
		}
	}
	return list
}

// quote gives the calls that are in the page's own HTML their lines, from the page as it came.
func (t *Tab) quote(symptoms []Symptom) {
	t.log.mu.Lock()
	request, address := t.log.page, t.log.address
	t.log.mu.Unlock()
	html := sync.OnceValue(func() []byte {
		var reply struct {
			Body string `json:"body"`
		}
		_ = t.call("Network.getResponseBody", object{"requestId": request}, &reply) // without it, the page is fetched again
		return []byte(reply.Body)
	})
	for _, s := range symptoms {
		for i, f := range s.Stack {
			if file, _, _ := strings.Cut(f.URL, "#"); file == address {
				start, end := source.Line(html(), f.Line)
				s.Stack[i].Code = string(html()[start:end])
			}
		}
	}
}

func uncaught(d *runtime.ExceptionDetails) Symptom {
	s := Symptom{Uncaught: true, Message: d.Text, Stack: frames(d.StackTrace)}
	if d.Exception != nil {
		s.Message, s.Stack = describe(d.Exception), firstOf(thrownAt(d.Exception), s.Stack)
	}
	if len(s.Stack) == 0 && strings.HasPrefix(d.URL, "http") {
		s.Stack = []Frame{{URL: d.URL, Line: int(d.LineNumber) + 1, Column: int(d.ColumnNumber) + 1}}
	}
	return s
}

func logged(e *runtime.EventConsoleAPICalled) Symptom {
	var s Symptom
	for i, arg := range e.Args {
		text := describe(arg)
		if at := directive.FindStringIndex(s.Message); at != nil && i > 0 {
			s.Message = s.Message[:at[0]] + text + s.Message[at[1]:]
		} else {
			s.Message = strings.TrimSpace(s.Message + " " + text)
		}
		s.Stack = firstOf(s.Stack, thrownAt(arg))
	}
	s.Message, s.Stack = strings.Join(strings.Fields(s.Message), " "), firstOf(s.Stack, frames(e.StackTrace))
	return s
}

func firstOf(a, b []Frame) []Frame {
	if len(a) > 0 {
		return a
	}
	return b
}

var (
	directive = regexp.MustCompile(`%[sdifoOc]`)
	frameLine = regexp.MustCompile(`(?m)^ +at (?:async )?(?:(.*?) \()?(https?://.+?):(\d+):(\d+)\)?$`)
)

// describe returns a value as text, and an error without its stack.
func describe(value *runtime.RemoteObject) string {
	var text string
	if json.Unmarshal(value.Value, &text) != nil {
		text = cmp.Or(value.Description, string(value.Value), string(value.Type))
	}
	text, _, _ = strings.Cut(text, "\n    at ")
	return text
}

// thrownAt reads an error's own stack. A framework may throw it again from elsewhere.
func thrownAt(value *runtime.RemoteObject) (list []Frame) {
	for _, m := range frameLine.FindAllStringSubmatch(value.Description, 20) {
		line, _ := strconv.Atoi(m[3])
		column, _ := strconv.Atoi(m[4])
		list = append(list, Frame{URL: m[2], Function: m[1], Line: line, Column: column})
	}
	return list
}
