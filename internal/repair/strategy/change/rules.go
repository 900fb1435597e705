package change

import "github.com/darn/darn/internal/lang"

// Rules lists the rules that this package's candidates name.
var Rules = []lang.Rule{
	{Name: "merge-conflict", Doc: "Merges the two sides of a conflict, if they are independent."},
	{Name: "lock-file", Doc: "Brings a lock file up to date with its manifest."},
	{Name: "follow-change", Doc: "Carries your rename, move or new signature through the project."},
	{Name: "new-member", Doc: "Drafts stubs where your new case, field or method leaves code incomplete."},
	{Name: "generator", Doc: "Runs the project's generators."},
	{Name: "formatter", Doc: "Runs the fixing form of the command's formatters and linters."},
	{Name: "removed-name", Doc: "Hands over the uses of what you have deleted."},
	{Name: "stale-test", Doc: "Drafts the new expected value of a test that passed before your change."},
	{Name: "snapshot", Doc: "Drafts the update of a snapshot that your change has made stale."},
}
