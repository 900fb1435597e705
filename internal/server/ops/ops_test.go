package ops

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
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

func TestAnArgumentThatDoesNotFitIsNamedWithWhatItTakes(t *testing.T) {
	for _, c := range []struct{ op, args, want string }{
		{"verify", `{"min_strength": 101}`, "The argument min_strength cannot be used. It takes a whole number from 0 to 100."},
		{"verify", `{"strength": "yes"}`, "The argument strength cannot be used. It takes true or false."},
		{"fix", `{"comand": "true"}`, `There is no argument "comand". Did you mean command?`},
		{"fix", `{"min_confidence": "sure"}`, "The argument min_confidence cannot be used. It takes one of guess, likely, certain."},
		{"upgrade", `{"packages": "ms"}`, "The argument packages cannot be used. It takes a list, with each item a text"},
		{"get_run", `{"run_id": null}`, "The argument run_id is missing. It takes a text of 1 to 200 characters."},
	} {
		var args map[string]any
		if err := json.Unmarshal([]byte(c.args), &args); err != nil {
			t.Fatal(err)
		}
		_, err := new(call).admit(t.Context(), Table[slices.IndexFunc(Table, func(op *Op) bool { return op.Name == c.op })], args)
		if refused, ok := errors.AsType[*app.Error](err); !ok || !strings.HasPrefix(refused.Message+" "+refused.Hint, c.want) {
			t.Errorf("%s: %#v", c.args, err)
		}
	}
}
