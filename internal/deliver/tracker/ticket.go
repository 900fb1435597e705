// Package tracker files findings in GitHub, Jira or Linear, and opens pull requests. What an app
// has said goes only into blocks of code, where no mention, markup or command has an effect.
package tracker

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/darn/darn/internal/base/markdown"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/browse/walk"
)

// maxEvidence is in bytes. Jira takes 32,767 characters of a description, with its markup.
const maxEvidence = 5000

// A Ticket is a finding as a tracker gets it.
type Ticket struct {
	// Key is the same for one cause in one app, whichever walk has found it.
	Key      string `json:"key"`
	Finding  string `json:"finding_id"`
	Title    string `json:"title"`
	Evidence string `json:"evidence"`
	// URL is where it is filed. Filed is true if this call did that.
	URL   string `json:"url,omitempty"`
	Filed bool   `json:"filed"`
	// FormerKey is the key under which an earlier release would have filed it.
	FormerKey string `json:"-"`
}

// A Tracker is one project of a service.
type Tracker interface {
	// String is the same whenever it is this project.
	String() string
	// Existing returns the addresses of those of some tickets that it has, open or closed, by their keys.
	Existing(ctx context.Context, keys []string) (map[string]string, error)
	File(ctx context.Context, t Ticket) (url string, err error)
}

// For returns the ticket of a finding.
func For(app string, f walk.Finding) Ticket {
	keyOf := func(fingerprint string) string {
		return fmt.Sprintf("darn-%.8x", sha256.Sum256([]byte(app+" "+fingerprint)))
	}
	return Ticket{
		Key: keyOf(f.Fingerprint), FormerKey: keyOf(cmp.Or(f.Formerly, f.Fingerprint)), Finding: f.ID,
		Title: Title(app + ": " + f.Message), Evidence: markdown.Clip(f.Describe(), maxEvidence),
	}
}

var (
	key = regexp.MustCompile(`darn-[0-9a-f]{16}`)
	// active matches what could mention, link, mark up or close something.
	active = regexp.MustCompile(`[^\pL\pN .,:;'"/()=?_-]+|://|\b[A-Z]{2,}-\d`)
)

// Title returns a text as one short line that does nothing.
func Title(text string) string {
	return markdown.Clip(strings.Join(strings.Fields(active.ReplaceAllString(text, " ")), " "), 150)
}

const intro = "darn found this on a walk of the app, and saw it again when it replayed the steps."

// markdown ends with the key, which is how a ticket is known again.
func (t Ticket) markdown() string {
	return intro + "\n\n" + markdown.Fenced("text", t.Evidence, maxEvidence+9) + "\n" + t.Key
}
