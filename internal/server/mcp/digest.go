package mcp

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/server/ops"
)

// maxDigest is the size in bytes to which the digest of a run is cut.
const maxDigest = 2500

// digest returns what an agent needs of a run to go on: what has changed, and where to look for what is left.
func digest(reply ops.Reply) []byte {
	var r app.Result
	_ = json.Unmarshal(encode(reply.Fields), &r) // darn wrote it
	fields := maps.Clone(reply.Fields)
	for _, key := range []string{"fixes", "bugs", "attempts", "proof", "ruledOut", "redactedDiff", "sandbox"} {
		delete(fields, key)
	}
	if r.Success {
		delete(fields, "finalOutput")
	}
	if r.Cost.ModelCalls == 0 {
		delete(fields, "cost")
	}
	var files, doubts []string
	for _, fix := range r.Fixes {
		if fix.Result != "success" {
			continue
		}
		for _, edit := range fix.Edits {
			files = append(files, edit.File)
		}
		for _, objection := range fix.Evidence.Against {
			doubts = append(doubts, objection.Text)
		}
	}
	var left []map[string]any
	for _, bug := range r.Bugs {
		if bug.State != "DONE" {
			left = append(left, map[string]any{"id": bug.ID, "message": bug.Message, "suspects": bug.Suspects[:min(len(bug.Suspects), 3)]})
		}
	}
	slices.Sort(files)
	for key, list := range map[string][]byte{"files": encode(slices.Compact(files)), "doubts": encode(doubts), "bugs": encode(left)} {
		if string(list) != "null" {
			fields[key] = list
		}
	}
	fields["shortened"] = encode(fmt.Sprintf("get_run with run_id %q has the whole result.", r.Run))
	// A part of a diff applies nowhere. One that is written can also be read in the files.
	for _, key := range []string{"draft", "holdBack", "diff"} {
		if size := len(fields[key]); size > maxDigest*2/3 || r.Applied && size > maxDigest/4 {
			delete(fields, key)
		}
	}
	return shorten(ops.Reply{Fields: fields, Next: reply.Next}, maxDigest)
}
