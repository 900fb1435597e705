package ops

import (
	"slices"

	"github.com/darn/darn/internal/base/record"
)

// WalkFix is the path under which replies carry session_token and next.
const WalkFix = "/api/tests/walk-fix"

// Table holds every operation. An agent must not decide on its own reviews, so approving and rejecting are no tools.
var Table []*Op

// Find returns the operation of a name, or nil.
func Find(name string) *Op {
	if i := slices.IndexFunc(Table, func(op *Op) bool { return op.Name == name }); i >= 0 {
		return Table[i]
	}
	return nil
}

// Some operations look the table up, so it cannot be a variable's first value.
func init() {
	Table = []*Op{
		define(Op{Name: "fix", Route: "POST /api/runs", Tool: true, Effect: Writes, Long: true, MakesRun: true,
			About: "Repair the project until a command passes. Each trial runs in a scratch view, and the files are " +
				"written only with a proven patch. " +
				"Call it first for a failing build, test or lint command: routine faults take seconds."}, (*call).fix, afterRun),
		define(Op{Name: "upgrade", Route: "POST /api/runs/upgrade", Tool: true, Effect: Writes, Long: true, MakesRun: true,
			About: "Raise dependencies in a project whose command passes, and mend what that breaks. Manifest, lock file and source " +
				"are one proven patch. Nothing is installed: the result names the command for that."}, (*call).upgrade, afterRun),
		define(Op{Name: "verify", Route: "POST /api/runs/verify", Tool: true, Long: true, Large: true,
			About: "Judge a change: the command must pass, with no weakened test, silenced error or hard-coded answer. " +
				"Give a diff that is not applied as patch; without one, the work tree's changes are judged. It writes " +
				"nothing. Each of the reasons and notes has a file, a line, a message and a cure."}, (*call).verify, afterVerdict),
		define(Op{Name: "undo", Route: "POST /api/runs/{run_id}/undo", Tool: true, Effect: Writes,
			About: "Take back a run's patch, or the last one that was written. Later edits are kept."}, (*call).undo, nil),
		define(Op{Name: "correct", Route: "POST /api/runs/{session_id}/correct", Tool: true, Effect: Writes,
			About: `Halt a run, take back its mistaken edits, and say what is right: a file ("It is in rates.py"), an ` +
				`approach ("use X, not Y") or an assumption ("actually …").`},
			(*call).correct, afterCorrection),
		define(Op{Name: "resume", Route: "POST /api/runs/{run_id}/resume", Tool: true, Effect: Writes, Long: true, MakesRun: true,
			About: "Go on after a correction or an interruption, with the run's own settings."}, (*call).resume, afterRun),
		define(Op{
			Name: "get_run", Route: "GET /api/runs/{run_id}", Tool: true,
			About: "Show a run: its bugs, its attempts and its patch.",
		}, (*call).getRun, nil),
		define(Op{Name: "list_runs", Route: "GET /api/runs", About: "List your runs, the newest first."}, (*call).listRuns, nil),

		define(Op{
			Name: "list_reviews", Route: "GET /api/reviews", Tool: true,
			About: "List what darn has left for a person to decide, the newest first.",
		}, (*call).listReviews, afterReviews),
		define(Op{
			Name: "get_review", Route: "GET /api/reviews/{review_id}", About: "Show a review with its evidence.",
		}, (*call).getReview, nil),
		define(Op{
			Name: "approve_review", Route: "POST /api/reviews/{review_id}/approve", Effect: Writes, Repeatable: true,
			About: "Write a review's patch.",
		}, (*call).approve, nil),
		define(Op{Name: "reject_review", Route: "POST /api/reviews/{review_id}/reject", Effect: Writes, Repeatable: true,
			About: "Close a review, and take back what its run wrote."}, (*call).reject, nil),

		define(Op{
			Name: "list_apps", Route: "GET /api/apps", Tool: true,
			About: "Say who you are, and list the apps that are registered for you.",
		}, (*call).listApps, nil),
		define(Op{Name: "get_app", Route: "GET /api/apps/{app_name}",
			About: "Show an app, with its last run, its last walk and how many reviews wait."}, (*call).getApp, nil),
		define(Op{Name: "walk_app", Route: "POST /api/walks", Tool: true, Effect: Records, Long: true,
			About: "Walk a registered web app in a browser, and report dead buttons, errors and broken links. " +
				"Requests that change its data are blocked."}, (*call).walk, afterWalk),
		define(Op{Name: "get_walk", Route: "GET /api/walks/{walk_id}", About: "Show a walk."}, (*call).getWalk, nil),
		define(Op{Name: "list_walks", Route: "GET /api/walks", About: "List your walks, the newest first."}, (*call).listWalks, nil),
		define(Op{Name: "diff_walks", Route: "GET /api/walks/{walk_id}/diff", Tool: true,
			About: "Sort the findings of two walks into resolved, persisted, regressed, new and unreached."}, (*call).diffWalks, afterDiff),
		define(Op{Name: "list_findings", Route: "GET /api/walks/{walk_id}/findings",
			About: "List a walk's findings, each with what has become of it."}, (*call).listFindings, nil),
		define(Op{Name: "get_finding", Route: "GET /api/findings/{finding_id}",
			About: "Show a finding, with its repair, its closure and what the newest walk makes of it."}, (*call).getFinding, nil),
		define(Op{Name: record.RepairFinding, Route: "POST /api/findings/{finding_id}/repair", Effect: Writes, Long: true, MakesRun: true,
			About: "Repair one finding, deliver the patch, walk again, and close it if it is resolved."}, (*call).repairFinding, nil),

		define(Op{Name: "propose_fix", Route: "POST " + WalkFix + "/findings/{finding_id}/propose", Tool: true, Effect: Records,
			About: "Make an intent to repair a finding. Nothing is changed yet."}, (*call).propose, afterIntent),
		define(Op{Name: "apply_fix", Route: "POST " + WalkFix + "/intents/{intent_id}/apply", Tool: true,
			Effect: Writes, Long: true, Large: true, Repeatable: true,
			About: "Deliver a file's whole new content to the app. If the app is not well with it, the old content " +
				"comes back."}, (*call).apply, afterDelivery),
		define(Op{
			Name: "get_fix_intent", Route: "GET " + WalkFix + "/intents/{intent_id}", Tool: true,
			About: "Show an intent, and what has come of it.",
		}, (*call).getIntent, afterIntent),
		define(Op{
			Name: "list_fix_intents", Route: "GET " + WalkFix + "/intents", Tool: true,
			About: "List your intents, the newest first.",
		}, (*call).listIntents, nil),
		define(Op{Name: "close_finding", Route: "POST " + WalkFix + "/findings/{finding_id}/close",
			Tool: true, Effect: Records, Repeatable: true,
			About: "Close a finding, for later walks too."}, (*call).closeFinding, nil),
		define(Op{Name: "run_fix_cycle", Route: "POST " + WalkFix + "/walks/{walk_id}/cycle", Tool: true, Effect: Writes, Long: true,
			About: "Propose intents for a walk's blocker and major findings. With execute, also repair and deliver " +
				"each, walk again, and close what is resolved."}, (*call).cycle, afterCycle),

		define(Op{Name: record.Job, Route: "POST /api/jobs", Effect: Records, Long: true, MakesRun: true,
			About: "Fetch a commit, set it up, and repair its failing command. The result is a proven patch or a " +
				"review; nothing is pushed."}, (*call).runJob, nil),
		define(Op{
			Name: "get_task", Route: "GET /api/tasks/{task_id}",
			About: "Show long work, and its reply once it has ended.",
		}, (*call).getTask, nil),
		define(Op{Name: "list_tasks", Route: "GET /api/tasks", About: "List your long work, the newest first."}, (*call).listTasks, nil),
		define(Op{Name: "cancel_task", Route: "POST /api/tasks/{task_id}/cancel", Effect: Records, Repeatable: true,
			About: "Cancel long work. What has ended by then stays as it is."}, (*call).cancelTask, nil),
	}
}
