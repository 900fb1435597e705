package test

import (
	"os"
	"testing"

	"github.com/darn/darn/internal/testkit"
)

const needsAPerson = "raise NotImplementedError\n"

func TestProgressWaitsForReview(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{"main.py": broken + needsAPerson})
	result, h := fix(t, o), history(t, o)
	if result.Status != "partial" || result.Review == nil || result.Bugs[1].State != "ESCALATE" {
		t.Fatalf("got %+v", result)
	}
	wantFile(t, o, "main.py", broken+needsAPerson)
	for range 2 {
		if _, err := h.Approve(t.Context(), *result.Review); err != nil {
			t.Fatal(err)
		}
		wantFile(t, o, "main.py", mended+needsAPerson)
	}
	for _, files := range []int{1, 0} {
		if w, err := h.Reject(t.Context(), result.Run); err != nil || len(w.Files) != files {
			t.Fatalf("got %+v, %v", w, err)
		}
		wantFile(t, o, "main.py", broken+needsAPerson)
	}
	must(h.Approve(t.Context(), *result.Review))(t)
	wantFile(t, o, "main.py", mended+needsAPerson)
	must(h.Undo(t.Context(), result.Run))(t)
	if review := must(h.Review(t.Context(), result.Run))(t); review.Status != "undone" {
		t.Errorf("after an undo it is %s", review.Status)
	}
}

func TestApprovalChecksTheFilesAndTheHash(t *testing.T) {
	t.Parallel()
	const guessed = "def mean(values):\n    return 1 / len(values)\n\nmean([])\n"
	o := python(t, map[string]string{"main.py": guessed})
	result, h := fix(t, o), history(t, o)
	review, err := h.Review(t.Context(), result.Run)
	if err != nil || !result.Success || result.Applied || review.Evidence.Diff != result.Diff {
		t.Fatalf("got %+v, %v", result, err)
	}
	testkit.Write(t, o.Dir, map[string]string{"main.py": guessed + "# mine\n"})
	_, err = h.Approve(t.Context(), review.ID)
	wantCode(t, err, "conflict")

	testkit.Write(t, o.Dir, map[string]string{"main.py": guessed})
	if err := os.WriteFile(review.Bundle, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err = h.Approve(t.Context(), review.ID)
	wantCode(t, err, "bundle_changed")
	wantFile(t, o, "main.py", guessed)
}

func TestRejectIsWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{"main.py": broken + "import lib\n" + needsAPerson, "lib.py": broken})
	o.Partial = true
	result := fix(t, o)
	testkit.Write(t, o.Dir, map[string]string{"main.py": "mine = 1\n"})
	_, err := history(t, o).Reject(t.Context(), *result.Review)
	wantCode(t, err, "conflict")
	wantFile(t, o, "lib.py", mended)
}
