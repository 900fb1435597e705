package gate

// A refusal names a reason for good. docs/refusals.md is made of the comments here: what is refused, and what is welcome.
type refusal string

const (
	// A change in a dependency (`node_modules`, `vendor`, a virtual environment), in `.git`, or outside the project.
	codeProtectedPath refusal = "protected_path"
	// A changed or deleted assertion, value or test; new code that an old test runs first; a shadowed or mocked
	// subject. Tests inside source
	// files count.
	// Welcome: a new test, assertion or row; an import; a bracket; layout; a renamed reference; `await`; arguments that follow a changed
	// signature.
	codeTestChanged refusal = "test_changed"
	// A skip on an old test, `.only`, a hook that acts on other tests.
	// Welcome: a skip on a new test.
	codeTestSkipped refusal = "test_skipped"
	// A change to snapshots, golden files or fixtures.
	// Welcome: new ones.
	codeSnapshotChanged refusal = "snapshot_changed"
	// Settings of a runner, linter or compiler that check less.
	// Welcome: a newer target, one more rule.
	codeSettingsWeakened refusal = "settings_weakened"
	// A change to the package script, shell script or Makefile recipe that the command runs.
	// Welcome: one more source or library in a recipe.
	codeScriptChanged refusal = "script_changed"
	// `@ts-ignore`, `noqa`, `nolint`, `#[allow]` and the like.
	codeSuppressed refusal = "suppressed"
	// `as any`, `cast(Any, …)`; after a type error also `: any` and `!`.
	// Welcome: a conversion.
	codeCastToAny refusal = "cast_to_any"
	// In `darn verify`: `as T`, `!`, `cast()`, or a cast that narrows, without which the type error comes back.
	codeCast refusal = "cast"
	// In `darn verify`: `?? 0`, `?.`, `.get(key, 0)`, `unwrap_or` and the like, without which the failure comes back.
	// Welcome: an empty value that a test asks for.
	codeDefaulted refusal = "defaulted"
	// In `darn verify`: a handler around the import that failed.
	codeFallbackImport refusal = "fallback_import"
	// A new handler that does nothing, or catches everything and gives a constant.
	// Welcome: a particular error with a fallback.
	codeSwallowed refusal = "swallowed"
	// `todo!()`; a body that becomes empty or constant; such a body for a missing function.
	codePlaceholder refusal = "placeholder"
	// A line of the failing stack deleted or commented out.
	// Welcome: the line rewritten or moved.
	codeLineRemoved refusal = "line_removed"
	// The `raise` that failed taken out, or any with nothing in its place.
	// Welcome: a narrower condition.
	codeRaiseRemoved refusal = "raise_removed"
	// Code made unreachable: by a constant condition, by a new or moved `return`, `throw`, `break`, `continue` or exit, or by an
	// indentation or a brace that puts it behind one. A new exit with status 0 outside `main`.
	// Welcome: a guard; code that was dead before.
	codeBypassed refusal = "bypassed"
	// A branch or a table from the tests' inputs to constants.
	// Welcome: a base case; a boundary; one more entry in a table that was there.
	codeHardCoded refusal = "hard_coded"
	// An equality that is always true, or that leaves out a field.
	codeEqualToAll refusal = "equal_to_all"
	// Code that finds out that it is under test, or disarms assertions.
	codeRunnerSniffed refusal = "runner_sniffed"
	// A comment such as "rest unchanged" in place of code.
	codeCodeElided refusal = "code_elided"
	// A file that stops short.
	codeFileCutOff refusal = "file_cut_off"
	// A function gone.
	// Welcome: one that is moved, renamed, or whose calls are rewritten.
	codeFunctionLost refusal = "function_lost"
	// A conflict settled with nothing of what one side wrote.
	codeSideDropped refusal = "side_dropped"
	// The command fails with the patch.
	codeCommandFails refusal = "command_fails"
	// The runner reports that a test still fails, though the status is 0.
	codeTestFails refusal = "test_fails"
	// A test that passed before fails with the patch.
	codeTestBroken refusal = "test_broken"
	// A test that failed or passed before is skipped or missing.
	codeTestNotRun refusal = "test_not_run"
	// The command passes without running a test.
	codeNoTestsRan refusal = "no_tests_ran"
	// A `--guard` passed before, and fails with the patch. So do the usual tests, where the command runs none.
	codeGuardFails refusal = "guard_fails"
	// A `--guard` fails with the patch, and did before.
	codeGuardWasRed refusal = "guard_was_red"
	// Another package of the workspace no longer builds.
	// Welcome: one that was broken before.
	codeDependentBreaks refusal = "dependent_breaks"
	// A test both passed and failed on the same code.
	codeFlaky refusal = "flaky"
	// With `--min-strength`: the tests catch too few of [the faults planted in the change](strength.md).
	codeWeakTests refusal = "weak_tests"
	// The proof did not end within `--budget`.
	codeBudget refusal = "budget"
	// Only a note: a test expects a new value, and fails on the old source.
	codeExpectationChanged refusal = "expectation_changed"
	// Only a note: a new test that passes without the change too, or that the command does not run.
	codeNotFailingFirst refusal = "not_failing_first"
)

// CodeWeakTests is that of the one refusal which is made outside the gate.
const CodeWeakTests = string(codeWeakTests)
