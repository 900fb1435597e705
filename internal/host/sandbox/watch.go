package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// A watch holds a running command to its limits.
type watch struct {
	printed atomic.Bool // since the last look
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// listen returns a writer that notes that the command has printed.
func (w *watch) listen(to io.Writer) io.Writer {
	if to == nil {
		to = io.Discard
	}
	note := writerFunc(func(p []byte) (int, error) {
		w.printed.Store(true)
		return to.Write(p)
	})
	return &note // os/exec compares its writers, and functions cannot be compared
}

// until returns when the process ends, ctx ends or a limit is passed. Progress
// is new output or a new process: an endless loop is busy too.
func (w *watch) until(ctx context.Context, p *process, c Command) Outcome {
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	began := time.Now()
	progressed, worked, last := began, began, usage{}
	for {
		select {
		case <-p.done:
			return Outcome{}
		case <-ctx.Done():
			return Outcome{}
		case now := <-ticker.C:
			use := measure(p.pid)
			if w.printed.Swap(false) || use.newest != last.newest {
				progressed, worked = now, now
			}
			if use.ticks-last.ticks > 2 {
				worked = now
			}
			last = use
			spent := now.Sub(began)
			if spent >= c.Limit && (spent >= c.Stretch || now.Sub(progressed) >= c.Limit/2) || use.pages > memoryPages()/2 {
				return Outcome{TimedOut: true, Idle: now.Sub(worked) >= c.Limit/4}
			}
		}
	}
}

// usage is what a tree of processes has taken. It is zero without /proc.
type usage struct {
	ticks  int // of processor time, 100 to the second
	pages  int // of memory
	newest int // process id
}

func measure(pid int) usage {
	use := usage{newest: pid}
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// After the name in brackets come the fields of proc_pid_stat(5), from the third.
	if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > 21 {
		use.ticks, use.pages = number(fields[11])+number(fields[12]), number(fields[21])
	}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			more := measure(number(child))
			use = usage{ticks: use.ticks + more.ticks, pages: use.pages + more.pages, newest: max(use.newest, more.newest)}
		}
	}
	return use
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
