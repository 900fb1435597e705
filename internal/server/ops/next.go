package ops

import (
	"fmt"

	"github.com/darn/darn/internal/app"
)

// These name the call that usually follows a reply.

func afterRun(r *app.Result) string {
	switch {
	case r.Status == "noop":
		return "The command passes, so no call is needed."
	case r.StopReason == "corrected":
		return fmt.Sprintf("Call resume with run_id %q.", r.Run)
	case r.StopReason == "budget" && !r.Applied:
		return fmt.Sprintf("To go on, call resume with run_id %q and a larger budget.", r.Run)
	case r.StopReason == "timeout" && !r.Applied:
		return "One run of the command may take a third of the budget. If it is only slow, call again with a larger budget."
	case r.Applied:
		return fmt.Sprintf("The patch is written: read the files again before you edit them. To take it back, call "+
			"undo with run_id %q.", r.Run)
	case r.Success && r.Review != nil:
		return "The patch is not written, and waits for a person: list_reviews shows it. If you make the edit yourself, call verify."
	case r.Success:
		return "The patch is proven and not written. To write it, call fix without dry_run."
	}
	return `Repair it yourself, starting at the first of the suspects in bugs, and then call verify. Or call fix with ` +
		`repair_mode "sampling".`
}

func afterVerdict(v *app.Verdict) string {
	next := "The change has earned its green, so no call is needed."
	if v.Verdict != "PASS" {
		next = "Cure each of the reasons as its cure says, and call verify again."
	}
	if len(v.Notes) > 0 {
		next += " The notes refuse nothing: check what each one's cure says, and tell the user of those that stay."
	}
	return next
}

func afterCorrection(c *app.Correction) string {
	if !c.Applied {
		return "Nothing was changed. Answer the questions in another call of correct."
	}
	return fmt.Sprintf("Call resume with run_id %q.", c.Run)
}

func afterReviews(l reviewList) string {
	if len(l.Reviews) == 0 {
		return ""
	}
	return "Call get_run with a review's run for its patch. Only a person approves or rejects it."
}

func afterWalk(w *app.Walk) string {
	if len(w.Findings) == 0 && len(w.Gaps) > 0 {
		return "Nothing was found, but the walk has not seen the whole app. Tell the user its gaps."
	} else if len(w.Findings) == 0 {
		return "Nothing was found, so no call is needed."
	}
	return fmt.Sprintf("Call propose_fix with a finding_id, or run_fix_cycle with walk_id %q.", w.ID)
}

func afterDiff(*app.WalkDiff) string {
	return "Call close_finding for what is resolved, and propose_fix for what is new or regressed."
}

func afterIntent(in *app.Intent) string {
	switch {
	case in.Status != "applied" || in.Outcome != nil && *in.Outcome == "persisted":
		return fmt.Sprintf("Call apply_fix with intent_id %q, a target_file and its whole new content as patch.", in.ID)
	case in.Outcome == nil:
		return fmt.Sprintf("Call walk_app with app_name %q to learn whether the finding is gone.", in.App)
	}
	return fmt.Sprintf(`Call close_finding with finding_id %q and resolution "fixed".`, in.Finding)
}

func afterDelivery(d *app.Delivery) string {
	if d.Success {
		return "Call walk_app again, and then diff_walks."
	}
	return "Read detail, and call apply_fix with other content."
}

func afterCycle(c *app.Cycle) string {
	switch {
	case c.After != "":
		return fmt.Sprintf("Call diff_walks with baseline_walk_id %q and walk_id %q.", c.Walk, c.After)
	case len(c.Intents) > 0:
		return "Call apply_fix for each intent, or run_fix_cycle with execute."
	}
	return ""
}
