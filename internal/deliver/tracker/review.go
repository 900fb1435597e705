package tracker

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/internal/base/markdown"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/deliver/service"
)

// The most suggestions of one patch, and the most bytes of one.
const maxSuggestions, maxSuggestion = 30, 20_000

// A Request is a pull request or a merge request.
type Request interface {
	// head returns its last commit.
	head(ctx context.Context) (string, error)
	// diffs returns its changes, by each file's path.
	diffs(ctx context.Context) (map[string]fileDiff, error)
	read(ctx context.Context, file, commit string) ([]byte, error)
	// notes returns the comments that were made with this token.
	notes(ctx context.Context) ([]note, error)
	// comment adds one, or changes the one that has the id.
	comment(ctx context.Context, id int64, body string) error
	suggest(ctx context.Context, commit, words string, all []suggestion) error
	withdraw(ctx context.Context, id int64) error
}

type note struct {
	id     int64
	body   string
	inline bool
}

type fileDiff struct{ oldPath, hunks string }

type suggestion struct {
	patch.LineEdit
	oldPath string
	oldLine int // what Last was before the request, or 0 if that adds it
}

// A Review is what one job has to say of a commit.
type Review struct {
	// Key tells the job's comment from those of others.
	Key, Commit, Summary string
	// Changes is a proven patch, if there is one.
	Changes []patch.Change
	// Quiet is true if only an earlier comment is worth bringing up to date.
	Quiet bool
}

// ErrMovedOn means that a request has a later commit than the one reviewed.
var ErrMovedOn = errors.New("it has a later commit")

// Post suggests a review's patch on a request, and writes the job's one comment there. It returns the number of suggestions.
func (r Review) Post(ctx context.Context, to Request) (int, error) {
	if head, err := to.head(ctx); err != nil {
		return 0, err
	} else if head != r.Commit {
		return 0, ErrMovedOn
	}
	marker := "<!-- darn " + r.Key + " -->"
	notes, err := to.notes(ctx)
	if err != nil {
		return 0, err
	}
	notes = slices.DeleteFunc(notes, func(n note) bool { return !strings.HasPrefix(n.body, marker) })
	body := fmt.Sprintf("%s\n%s\nThis is about the commit %s.", marker, r.Summary, r.Commit)
	all, err := r.suggestions(ctx, to)
	if why, ok := errors.AsType[unsuggestable](err); ok {
		body += " The patch cannot be given as suggestions, since " + string(why) + "."
	} else if err != nil {
		return 0, err
	} else if len(all) > 0 {
		if err := r.replaceSuggestions(ctx, to, marker, notes, all); err != nil {
			return 0, err
		}
		body += " The patch is also there as suggestions. It is proven only as a whole, so apply them all, as one batch."
	}
	if i := slices.IndexFunc(notes, func(n note) bool { return !n.inline }); i >= 0 {
		return len(all), to.comment(ctx, notes[i].id, body)
	} else if r.Quiet {
		return 0, nil
	}
	return len(all), to.comment(ctx, 0, body)
}

// replaceSuggestions withdraws those of earlier runs, unless they are these very ones.
func (r Review) replaceSuggestions(ctx context.Context, to Request, marker string, notes []note, all []suggestion) error {
	words := fmt.Sprintf("%s<!-- %.6x -->\nPart of darn's proven patch.\n\n", marker, sha256.Sum256(fmt.Append(nil, r.Commit, all)))
	earlier := slices.DeleteFunc(slices.Clone(notes), func(n note) bool { return !n.inline })
	if len(earlier) == len(all) && !slices.ContainsFunc(earlier, func(n note) bool { return !strings.HasPrefix(n.body, words) }) {
		return nil
	}
	for _, n := range earlier {
		if err := to.withdraw(ctx, n.id); err != nil {
			return err
		}
	}
	return to.suggest(ctx, r.Commit, words, all)
}

// An unsuggestable says why a patch cannot be put as suggestions.
type unsuggestable string

func (u unsuggestable) Error() string { return string(u) }

// suggestions returns all of the patch or none of it, since a part is not proven.
// The patch was made to a merge, whose lines may not be those of the request's own commit.
func (r Review) suggestions(ctx context.Context, to Request) (all []suggestion, err error) {
	if len(r.Changes) == 0 {
		return nil, nil
	}
	diffs, err := to.diffs(ctx)
	if err != nil {
		return nil, err
	}
	const outside = unsuggestable("it changes lines that this diff does not show")
	for _, c := range r.Changes {
		diff := diffs[c.File]
		if diff.hunks == "" || len(c.Old) == 0 || len(c.New) == 0 {
			return nil, outside
		}
		there, err := to.read(ctx, c.File, r.Commit)
		if err != nil {
			return nil, err
		}
		made, fits := c.Onto(there)
		if !fits || len(made.Old) == 0 || len(made.New) == 0 {
			return nil, outside
		}
		if bytes.HasSuffix(made.Old, []byte("\n")) != bytes.HasSuffix(made.New, []byte("\n")) {
			return nil, unsuggestable("it changes the end of a file's last line")
		}
		for _, e := range made.LineEdits() {
			oldLine, shown := diff.place(e.First, e.Last)
			if !shown {
				return nil, outside
			}
			if all = append(all, suggestion{e, diff.oldPath, oldLine}); len(all) > maxSuggestions || !survivesMarkdown(e.Text) {
				return nil, unsuggestable("it is too large, or Markdown would change its bytes")
			}
		}
	}
	return all, nil
}

func survivesMarkdown(text string) bool {
	return utf8.ValidString(text) && !strings.Contains(text, "\r") && strings.TrimSpace(text) != "" &&
		strings.Contains(markdown.Fenced("", text, maxSuggestion), text)
}

// place reports whether some lines stand within one hunk, and returns the old number of the last, or 0 if the diff adds it.
func (d fileDiff) place(first, last int) (oldLine int, shown bool) {
	old, now, start := 0, 0, 0
	for line := range strings.Lines(d.hunks) {
		switch line[0] {
		case '@':
			_, after, _ := strings.Cut(line, " +")
			_, _ = fmt.Sscanf(line, "@@ -%d", &old) // a header that cannot be read leaves the service to refuse the place
			_, _ = fmt.Sscanf(after, "%d", &now)
			start = now
		case '-':
			old++
		case '+':
			if now++; now > last {
				return 0, start <= first
			}
		case ' ':
			if old, now = old+1, now+1; now > last {
				return old - 1, start <= first
			}
		}
	}
	return 0, false
}

// list returns all pages of a list, as GitHub and GitLab give them.
func list[T any](ctx context.Context, c *service.Client, path string) (all []T, err error) {
	const perPage = 100
	for page := 1; page <= maxPages; page++ {
		var some []T
		if _, err := c.Call(ctx, http.MethodGet, fmt.Sprintf("%s?per_page=%d&page=%d", path, perPage, page), nil, &some); err != nil {
			return nil, err
		}
		if all = append(all, some...); len(some) < perPage {
			break
		}
	}
	return all, nil
}

// readFile returns the content of a file, which both services give in base64.
func readFile(ctx context.Context, c *service.Client, path string) ([]byte, error) {
	var file struct{ Content []byte }
	_, err := c.Call(ctx, http.MethodGet, path, nil, &file)
	return file.Content, err
}

// Denied reports whether an error is a service's answer that the token may not do this.
func Denied(err error) bool {
	refusal, ok := errors.AsType[*service.Refusal](err)
	return ok && (refusal.Status == http.StatusUnauthorized || refusal.Status == http.StatusForbidden)
}
