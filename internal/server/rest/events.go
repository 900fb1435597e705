package rest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/server/ops"
)

// keepAlive is how long a stream may be silent.
const keepAlive = 15 * time.Second

// events sends a task's steps as server-sent events, from after Last-Event-ID, and then the task as it has ended.
func (s *server) events(w http.ResponseWriter, r *http.Request, user string) {
	id := r.PathValue("task_id")
	if err := s.API.For(user, nil).Owns(r.Context(), record.ATask, id); err != nil {
		s.fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	send := func(head string, value any) {
		text, _ := json.Marshal(value) // it is plain data
		fmt.Fprintf(w, "%s\ndata: %s\n\n", head, text)
	}
	after, _ := strconv.Atoi(r.Header.Get("Last-Event-ID")) // without one, from the start
	var last time.Time
	task, err := s.Follow(r.Context(), id, max(after, 0), func(events []record.Event) {
		for _, e := range events {
			send(fmt.Sprintf("id: %d\nevent: progress", e.Number), e)
		}
		if time.Since(last) > keepAlive {
			last = time.Now()
			fmt.Fprint(w, ":\n\n")
		}
		_ = http.NewResponseController(w).Flush() // if the caller has gone, the context ends
	})
	if err == nil && task.Ended() {
		send("event: end", ops.Describe(task))
	}
}
