package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/server/ops"
)

// Limits on a body: its size, that of one with a file or a patch in it, and the time in which it must arrive.
const (
	maxBody      = 1 << 20
	maxLargeBody = 16 << 20
	maxArrival   = time.Minute
)

var (
	parameter    = regexp.MustCompile(`\{(\w+)\}`)
	respondAsync = regexp.MustCompile(`(?i)(^|,)\s*respond-async\s*($|[,;])`)
	join         = regexp.MustCompile(`(?i)(^|,)\s*join\s*($|[,;])`)
)

// inPath returns the names of the arguments that a route has in its path.
func inPath(route string) (names []string) {
	for _, m := range parameter.FindAllStringSubmatch(route, -1) {
		names = append(names, m[1])
	}
	return names
}

func (s *server) operation(op *ops.Op) handler {
	names, schema := inPath(op.Route), op.Input()
	return func(w http.ResponseWriter, r *http.Request, user string) {
		args, err := readBody(w, r, op)
		if err != nil {
			s.fail(w, err)
			return
		}
		for key, values := range r.URL.Query() {
			number, err := strconv.Atoi(values[0])
			if property := schema.Properties[key]; property != nil && property.Type == "integer" && err == nil {
				args[key] = number
			} else if values[0] != "" {
				args[key] = values[0]
			}
		}
		for _, name := range names {
			args[name] = r.PathValue(name)
		}
		if op.Long {
			s.long(w, r, op, user, args)
		} else if reply, err := s.Call(r.Context(), op, ops.Caller{User: user}, args); err != nil {
			s.fail(w, err)
		} else {
			answer(w, op, user, reply)
		}
	}
}

func readBody(w http.ResponseWriter, r *http.Request, op *ops.Op) (map[string]any, error) {
	limit, args := int64(maxBody), map[string]any{}
	if op.Large {
		limit = maxLargeBody
	}
	if r.Method != http.MethodPost {
		return args, nil
	}
	// Not every ResponseWriter has deadlines.
	deadline := http.NewResponseController(w).SetReadDeadline
	_ = deadline(time.Now().Add(maxArrival))
	text, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
	if int64(len(text)) > limit {
		// A client that is still sending would see a broken connection instead of the answer.
		_, _ = io.CopyN(io.Discard, r.Body, 4*maxLargeBody)
		return nil, app.Refuse("too_large", "Send less.", "The body has more than %d MiB.", limit>>20)
	}
	_ = deadline(time.Time{})
	switch text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF"))); {
	case err != nil || !utf8.Valid(text):
		return nil, app.Refuse("usage", "Send all of it within a minute, as UTF-8.", "The body cannot be read.")
	case len(text) > 0 && (text[0] != '{' || json.Unmarshal(text, &args) != nil):
		return nil, app.Refuse("usage", "/openapi.json says what each route takes.", "The body is not a JSON object.")
	}
	return args, nil
}

func answer(w http.ResponseWriter, op *ops.Op, user string, reply ops.Reply) {
	if strings.Contains(op.Route, ops.WalkFix) {
		// Texts can always be written.
		if reply.Fields["session_token"], _ = json.Marshal(user); reply.Next != "" {
			reply.Fields["next"], _ = json.Marshal(reply.Next)
		}
	}
	write(w, http.StatusOK, reply.Fields)
}

// long makes a task of a call. It answers 202 if the caller will not wait, or the server stops first. A caller who
// waits and hangs up cancels it.
func (s *server) long(w http.ResponseWriter, r *http.Request, op *ops.Op, user string, args map[string]any) {
	preferred := strings.Join(r.Header.Values("Prefer"), ",")
	async := respondAsync.MatchString(preferred)
	// One who waits may hang up, and must not cancel what another has asked for.
	task, err := s.Submit(r.Context(), op, user, args, async && join.MatchString(preferred))
	id := task.ID
	if err == nil && !async {
		if task, err = s.Follow(r.Context(), id, 0, nil); r.Context().Err() != nil && s.Life().Err() == nil {
			task, err = s.Cancel(context.WithoutCancel(r.Context()), id)
		}
	}
	switch ending := ops.EndingOf(task); {
	case err != nil:
		s.fail(w, err)
	case task.Status == record.Done:
		answer(w, op, user, ending.Reply)
	case task.Ended():
		s.fail(w, ending.Error)
	default:
		if w.Header().Set("Location", "/api/tasks/"+id); async {
			w.Header().Set("Preference-Applied", "respond-async")
		}
		write(w, http.StatusAccepted, ops.Describe(task))
	}
}
