// Package redact takes secrets out of all that darn shows, stores or sends.
//
// It works in two steps. It first finds secrets: in variables, in the project's files, and in each text that it is
// given. It then hides every occurrence of them, also an encoded or a partial one.
package redact

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/darn/darn/internal/base/regexp"
)

// A Redactor puts a numbered mark in place of each secret. It is safe for concurrent use.
type Redactor struct {
	mu       sync.Mutex
	index    index
	hidden   []string        // what each mark stands for; its number is the index, from 1
	searched map[uint64]bool // the hashes of the texts whose secrets are known
	seed     maphash.Seed
	// fileNames holds the names of the project's files and folders, which must stay readable.
	fileNames map[string]bool
}

const markWord = "REDACTED"

var mark = regexp.MustCompile(`\[` + markWord + `-(\d+)\]`)

// New returns a Redactor that knows the secrets of an environment, and of the project in the folder root, if any.
func New(environ []string, root string) *Redactor {
	r := &Redactor{searched: map[uint64]bool{}, seed: maphash.MakeSeed(), fileNames: map[string]bool{}}
	// The search of a large project takes a while, and only the first use has to wait for it.
	r.mu.Lock()
	go func() {
		defer r.mu.Unlock()
		files := r.list(root)
		r.findInEnvironment(environ)
		r.findInFiles(files)
	}()
	return r
}

// Learn notes the secrets of more variables, each as NAME=value.
func (r *Redactor) Learn(environ []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.findInEnvironment(environ)
}

func (r *Redactor) findInEnvironment(environ []string) {
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		r.findInVariable(name, value)
	}
}

// Text returns a text with marks for its secrets. It keeps the text's lines.
func (r *Redactor) Text(text string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.find(text)
	return r.hide(text)
}

// A span is the bytes [start, end) of a text.
type span struct{ start, end int }

func (r *Redactor) hide(text string) string {
	spans := r.index.search(text)
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for i := 0; i < len(spans); {
		s := spans[i]
		for i++; i < len(spans) && spans[i].start <= s.end; i++ {
			s.end = max(s.end, spans[i].end)
		}
		secret := text[s.start:s.end]
		if !slices.Contains(r.hidden, secret) {
			r.hidden = append(r.hidden, strings.Clone(secret))
		}
		fmt.Fprintf(&out, "%s[%s-%d]", text[done:s.start], markWord, slices.Index(r.hidden, secret)+1)
		done = s.end
	}
	return out.String() + text[done:]
}

// Restore puts back the secrets of a text that is to replace part of a file. It reports false if a mark stands for
// one that the file does not have already, or if the text has a damaged mark.
func (r *Redactor) Restore(text string, file []byte) (restored string, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	src := string(file)
	ok = true
	restored = mark.ReplaceAllStringFunc(text, func(m string) string {
		n, _ := strconv.Atoi(mark.FindStringSubmatch(m)[1]) // too large a number stands for nothing
		if 0 < n && n <= len(r.hidden) && strings.Contains(src, r.hidden[n-1]) {
			return r.hidden[n-1]
		}
		ok = ok && strings.Contains(src, m)
		return m
	})
	return restored, ok && (!strings.Contains(restored, markWord) || strings.Contains(src, markWord))
}

// Marks counts the marks in a text, whole or damaged.
func Marks(text []byte) int { return strings.Count(string(text), markWord) }
