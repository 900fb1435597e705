package ops

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/testkit"
)

func TestEachArgumentThatNamesARecordHasItsOwnerChecked(t *testing.T) {
	record := types()[reflect.TypeFor[recordID]()]
	for _, op := range Table {
		for name, schema := range op.Input().Properties {
			isRecord := schema.MaxLength != nil && *schema.MaxLength == *record.MaxLength
			if _, checked := named[name]; checked != (isRecord || strings.HasSuffix(name, "_id")) {
				t.Errorf("%s of %s: checked is %t", name, op.Name, checked)
			}
		}
	}
}

func TestTheReferenceSchemaIsCurrent(t *testing.T) {
	text, err := json.MarshalIndent(ResultSchema(), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	testkit.Generated(t, "../../../docs/result.schema.json", string(text)+"\n")
}

func TestTheNextCallNamesNotesOnlyWhereThereAreSome(t *testing.T) {
	for _, verdict := range []string{"PASS", "FAIL"} {
		for _, notes := range [][]app.Reason{nil, {{Code: "new_value"}}} {
			next := afterVerdict(&app.Verdict{Verdict: verdict, Notes: notes})
			if strings.Contains(next, "notes") != (notes != nil) || strings.Contains(next, "verify again") != (verdict == "FAIL") {
				t.Errorf("%s with %d notes: %s", verdict, len(notes), next)
			}
		}
	}
}
