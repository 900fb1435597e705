package lsp

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

type span struct {
	Start lang.Position `json:"start"`
	End   lang.Position `json:"end"`
}

type textEdit struct {
	Range   span
	NewText string
}

// ask answers one question. A request that the server refuses adds nothing to the answer.
func (c *client) ask(ctx context.Context, q lang.Question) (a lang.Answer) {
	switch q.Topic {
	case lang.References:
		a.Places = c.places(ctx, "references", q.File, q.Position)
		for _, other := range c.places(ctx, "implementation", q.File, q.Position) {
			a.Places = slices.Concat(a.Places, []lang.Span{other}, c.places(ctx, "references", other.File, other.Start))
		}
	case lang.Implementers:
		a.Places = c.places(ctx, "implementation", q.File, q.Position)
	case lang.Members:
		a.Names = c.completions(ctx, q)
	case lang.ResultType:
		a.Type = c.result(ctx, q)
	case lang.Fixes:
		a.Fixes = c.fixes(ctx, q)
	default:
	}
	return a
}

// call makes a request about a file, and leaves result as it is if that fails.
func (c *client) call(ctx context.Context, method, file string, params object, result any) {
	params["textDocument"] = object{"uri": c.uri(file)}
	_ = c.conn.Call(ctx, "textDocument/"+method, params, result)
}

func (c *client) places(ctx context.Context, method, file string, at lang.Position) (places []lang.Span) {
	var locations []struct {
		URI   string
		Range span
	}
	c.call(ctx, method, file, object{"position": at, "context": object{"includeDeclaration": true}}, &locations)
	for _, l := range locations {
		if file := c.file(l.URI); file != "" {
			places = append(places, lang.Span{File: file, Start: l.Range.Start, End: l.Range.End})
		}
	}
	return places
}

var label = regexp.MustCompile(`[\pL_$][\pL\d_$]*`)

func (c *client) completions(ctx context.Context, q lang.Question) (names []string) {
	var reply json.RawMessage
	var list struct{ Items []struct{ Label string } }
	c.call(ctx, "completion", q.File, object{"position": q.Position}, &reply)
	// The reply is a list, or only its items.
	if json.Unmarshal(reply, &list) != nil && json.Unmarshal(reply, &list.Items) != nil {
		return nil
	}
	for _, item := range list.Items {
		names = append(names, label.FindString(item.Label))
	}
	return names
}

var resultType = regexp.MustCompile(`(?m)^.*\)(?::| ->| =>) (.+)$`)

func (c *client) result(ctx context.Context, q lang.Question) string {
	var hover struct{ Contents struct{ Value string } }
	c.call(ctx, "hover", q.File, object{"position": q.Position}, &hover)
	if m := resultType.FindStringSubmatch(hover.Contents.Value); m != nil {
		return m[1]
	}
	return ""
}

// diagnostics returns the server's own that cover a position, as it has worded them.
func (c *client) diagnostics(ctx context.Context, q lang.Question) []json.RawMessage {
	var report struct{ Items []json.RawMessage }
	if c.pulls {
		c.call(ctx, "diagnostic", q.File, object{}, &report)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(append(report.Items, c.published[q.File]...), func(raw json.RawMessage) bool {
		var d struct{ Range span }
		src := c.project.Read(q.File)
		return json.Unmarshal(raw, &d) != nil || q.Offset(src) < d.Range.Start.Offset(src) || q.Offset(src) > d.Range.End.Offset(src)
	})
}

func (c *client) fixes(ctx context.Context, q lang.Question) (fixes []lang.Fix) {
	var actions []struct {
		Title string
		Edit  struct {
			Changes         map[string][]textEdit
			DocumentChanges []struct {
				TextDocument struct{ URI string }
				Edits        []textEdit
			}
		}
	}
	asked := object{"diagnostics": append([]json.RawMessage{}, c.diagnostics(ctx, q)...), "only": []string{"quickfix"}}
	c.call(ctx, "codeAction", q.File, object{"range": span{q.Position, q.Position}, "context": asked}, &actions)
	for _, action := range actions {
		changes := map[string][]textEdit{}
		maps.Copy(changes, action.Edit.Changes)
		for _, change := range action.Edit.DocumentChanges {
			changes[change.TextDocument.URI] = change.Edits
		}
		fix := lang.Fix{Title: action.Title}
		for _, uri := range slices.Sorted(maps.Keys(changes)) {
			for _, e := range changes[uri] {
				fix.Edits = append(fix.Edits, lang.Span{File: c.file(uri), Start: e.Range.Start, End: e.Range.End, Text: e.NewText})
			}
		}
		if fix.Edits != nil {
			fixes = append(fixes, fix)
		}
	}
	return fixes
}
