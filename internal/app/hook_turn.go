package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/hook"
	"github.com/darn/darn/internal/host/workspace"
)

const (
	// maxRefusals is how often an agent is sent back in one turn.
	maxRefusals = 3
	// abandoned is the pause after which a turn that never ended is not taken up again.
	abandoned = 8 * time.Hour
	// forgotten is the pause after which a session's memo is removed.
	forgotten = 7 * 24 * time.Hour
)

// A turn is what the hook remembers of an agent's session.
type turn struct {
	// Start is the project before the work that has not been judged yet.
	Start workspace.Mark `json:"start"`
	// Command is the one that the settings named then, so that the agent cannot choose its own.
	Command string `json:"command"`
	// Active is when the turn last showed life, or zero once it has ended.
	Active time.Time `json:"active"`
	// Refusals counts how often the agent was sent back. Refused is the key of the last such change, and Verdict its verdict.
	Refusals int      `json:"refusals"`
	Refused  string   `json:"refused,omitempty"`
	Verdict  *Verdict `json:"verdict,omitempty"`
}

// AgentRoot returns the work tree that an agent's hook judges: the one in which the agent was started, or another
// of the same repository to which it has moved. Either folder may be "".
func AgentRoot(ctx context.Context, started, now string) (string, error) {
	first, err := findRepository(ctx, Options{Dir: cmp.Or(started, now)})
	if err != nil {
		return "", err
	}
	if moved, err := findPlace(ctx, cmp.Or(now, started), ""); err == nil && moved.GitDir == first.GitDir {
		return moved.Root, nil
	}
	return first.Root, nil
}

// BeginTurn records the project as an agent finds it. A prompt that comes before the last turn has
// ended, as after a refusal or an interruption, leaves that one's start.
func BeginTurn(ctx context.Context, session string, o Options) error {
	place, err := findRepository(ctx, o)
	if err != nil {
		return err
	}
	place.PruneMemos("turns", forgotten)
	var t turn
	memo, err := place.OpenMemo(ctx, "turns", place.GitDir+"\x00"+session, &t)
	if err != nil {
		return err
	}
	defer memo.Close()
	if time.Since(t.Active) > abandoned {
		t = turn{Command: o.Command}
		if t.Start, err = place.Mark(ctx); err != nil {
			return errors.Join(err, memo.Save(turn{}))
		}
	}
	t.Active = time.Now()
	return memo.Save(t)
}

// EndTurn judges what has changed since an agent's turn began. The agent is sent back only if that has been recorded, so it cannot loop.
func EndTurn(ctx context.Context, session string, o Options) (hook.Reply, error) {
	place, err := findRepository(ctx, o)
	if err != nil {
		return hook.Reply{}, err
	}
	var t turn
	memo, err := place.OpenMemo(ctx, "turns", place.GitDir+"\x00"+session, &t)
	if err != nil {
		return hook.Reply{}, err
	}
	defer memo.Close()
	now, err := place.Mark(ctx)
	if err != nil {
		return hook.Reply{}, errors.Join(err, memo.Save(turn{}))
	}
	next := turn{Start: now, Command: o.Command}
	reply, err := t.judge(ctx, place, o)
	if ctx.Err() != nil {
		return hook.Reply{}, ctx.Err() // the turn is still to be judged
	}
	if reply.Refusal != "" {
		next = t
	}
	return reply, errors.Join(err, memo.Save(next))
}

func (t *turn) judge(ctx context.Context, place *workspace.Workspace, o Options) (hook.Reply, error) {
	if t.Start.Revision == "" {
		return hook.Reply{Remark: "darn did not see this turn begin, so it has not judged it. It will judge the next."}, nil
	}
	revision, before, err := place.Since(ctx, t.Start)
	if err != nil {
		return hook.Reply{}, err
	}
	key := changeKey(place, before)
	if key == "" {
		return hook.Reply{}, nil
	}
	v := t.Verdict
	if key != t.Refused {
		o.Command, o.before = t.Command, before
		if v, err = verifyForHook(ctx, revision, o); err != nil {
			return hook.Reply{}, err
		}
	}
	return t.reply(v, key), nil
}

// reply answers the verdict on the change that has a key, and counts a refusal.
func (t *turn) reply(v *Verdict, key string) hook.Reply {
	switch {
	case v.Verdict == "PASS" && len(v.Notes) == 0:
		return hook.Reply{}
	case v.Verdict == "PASS":
		return hook.Reply{Remark: "darn passes the change of this turn.\n" + findings(v)}
	case key == t.Refused || t.Refusals >= maxRefusals:
		return hook.Reply{Remark: "darn still refuses the change of this turn, and leaves it to you.\n" + findings(v)}
	}
	t.Refusals, t.Refused, t.Verdict, t.Active = t.Refusals+1, key, v, time.Now()
	return hook.Reply{Refusal: "darn refuses the change that was made since this turn began.\n" + findings(v) +
		"\n\nCure each reason. If you cannot, or the user asked for just this, or the change is not yours, " +
		"then leave it and tell the user why."}
}

// changeKey is equal for two states of the work tree exactly if they differ alike from some earlier files. It is "" if they do not differ.
func changeKey(place *workspace.Workspace, before map[string][]byte) string {
	disk, hash := source.Open(place.Root), sha256.New()
	changes := disk.Since(disk.With(before))
	if len(changes) == 0 {
		return ""
	}
	for _, c := range changes {
		fmt.Fprintf(hash, "%q %t %d\n%s", c.File, c.New == nil, len(c.New), c.New)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// verifyForHook is VerifySince, where a verdict that ran out of time is darn's fault and not the change's.
func verifyForHook(ctx context.Context, revision string, o Options) (*Verdict, error) {
	v, err := VerifySince(ctx, revision, o)
	if err == nil && len(v.Reasons) == 1 && v.Reasons[0].Code == "budget" {
		return nil, Refuse("budget", "Install the hook again with a larger --budget, or a quicker command.", "%s", v.Reasons[0].Message)
	}
	return v, err
}

// maxFindings is the size in bytes at which a list of findings ends. Claude Code shows 10,000 characters of a hook's text.
const maxFindings = 8000

// findings lists a verdict's reasons and then its notes.
func findings(v *Verdict) string {
	var text []byte
	for i, r := range slices.Concat(v.Reasons, v.Notes) {
		label := "refused"
		if i >= len(v.Reasons) {
			label = "note"
		}
		line := fmt.Sprintf("\n%s: %.2000s", label, r)
		if len(text)+len(line) > maxFindings {
			return fmt.Sprintf("%s\nAnd %d more.", text, len(v.Reasons)+len(v.Notes)-i)
		}
		text = append(text, line...)
	}
	return string(text)
}
