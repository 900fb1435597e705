package app

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// Staged returns the tree that git is about to commit. In a hook, git's variables say which index has it.
func Staged(ctx context.Context) (tree string, err error) {
	place, err := findRepository(ctx, Options{})
	if err != nil {
		return "", err
	}
	return place.Staged(ctx)
}

// VerifyCommit judges a tree against HEAD, whatever else the work tree holds. It runs nothing and returns nil for the
// first commit, a merge and a commit that changes no file. For the last tree that passed, it returns that verdict.
func VerifyCommit(ctx context.Context, tree string, o Options) (*Verdict, error) {
	place, err := findRepository(ctx, o)
	if err != nil {
		return nil, err
	}
	head := place.HeadTree(ctx)
	if head == "" || head == tree || place.Merging(ctx) {
		return nil, ctx.Err()
	}
	var last struct {
		Key     string   `json:"key"`
		Verdict *Verdict `json:"verdict"`
	}
	place.PruneMemos("commits", forgotten)
	memo, err := place.OpenMemo(ctx, "commits", place.Root, &last)
	if err != nil {
		return nil, err
	}
	defer memo.Close()
	question, _ := json.Marshal([]any{head, tree, o}) // it is plain data
	key := fmt.Sprintf("%x", sha256.Sum256(question))
	if key == last.Key {
		return last.Verdict, nil
	}
	if o.after, err = place.At(ctx, tree); err != nil {
		return nil, err
	}
	v, err := verifyForHook(ctx, "HEAD", o)
	if err == nil && v.Verdict == "PASS" {
		last.Key, last.Verdict = key, v
		_ = memo.Save(last) // it would only save time
	}
	return v, err
}
