package app

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/darn/darn/internal/base/redact"
)

const testSecret = "zq8Lw" + "Xv31TtRm9"

// filled returns a value whose every string has the secret, and the path of its field.
func filled[T any]() (value T) {
	fill(reflect.ValueOf(&value).Elem(), "")
	return value
}

func fill(v reflect.Value, path string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(testSecret + " " + path + " ")
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), path)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		if v.Type().Elem().Kind() == reflect.Uint8 {
			panic(path + " holds bytes, which are not redacted")
		}
		fill(v.Index(0), path)
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key, path)
		fill(value, path)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type() != reflect.TypeFor[time.Time]() && v.Field(i).CanSet() {
				fill(v.Field(i), path+"."+v.Type().Field(i).Name)
			}
		}
	}
}

// A field that is added to a document and escapes redaction fails this.
func TestOnlyWhatMustStayWholeEscapesRedaction(t *testing.T) {
	r := &run{harness: &harness{redactor: redact.New([]string{"A_TOKEN=" + testSecret}, "")}}
	kept, failed := filled[*Result](), filled[*Result]()
	kept.Fixes[0].Result = "success"
	r.redact(kept)
	r.redact(failed)
	for name, c := range map[string]struct {
		document any
		whole    []string
	}{
		"result":         {kept, []string{".Diff", ".Fixes.Edits", ".Fixes.Patch"}},
		"failed attempt": {failed, []string{".Diff"}},
		"verdict":        {redact.Value(r.redactor, filled[Verdict]()), nil},
		"bisection":      {redact.Value(r.redactor, filled[Bisection]()), nil},
		"event":          {redact.Value(r.redactor, filled[Event]()), nil},
		"walk":           {redact.Value(r.redactor, filled[Walk]()), []string{".Findings.Start", ".Findings.Trail"}},
		"checkpoint":     {filled[checkpoint]().redacted(r.redactor), []string{".Options", ".Steps.Hashes", ".Steps.Patch"}},
	} {
		text, err := json.Marshal(c.document)
		escaped := map[string]bool{}
		for _, rest := range strings.Split(string(text), testSecret)[1:] {
			path := strings.Fields(rest)[0]
			if i := slices.IndexFunc(c.whole, func(field string) bool { return strings.HasPrefix(path+".", field+".") }); i >= 0 {
				path = c.whole[i]
			}
			escaped[path] = true
		}
		if got := slices.Sorted(maps.Keys(escaped)); err != nil || !slices.Equal(got, c.whole) {
			t.Errorf("%s: the secret is in %v, want %v (%v)", name, got, c.whole, err)
		}
	}
	if !strings.Contains(kept.RedactedDiff, "] .Diff") {
		t.Errorf("the diff to show is %q", kept.RedactedDiff)
	}
}

func TestACheckpointNamesTheSecretVariablesOfItsCommand(t *testing.T) {
	t.Setenv("SHOP_TOKEN", testSecret)
	t.Setenv("OTHER_TOKEN", "not-for-this-run")
	given := Options{Command: "./check " + testSecret + " " + reference("OTHER_TOKEN"), Guards: []string{"./lint " + testSecret}}
	stored := checkpoint{Options: given}.redacted(redact.New(os.Environ(), ""))
	if text := fmt.Sprint(stored); strings.Contains(text, testSecret) {
		t.Error(text)
	}
	if got, err := stored.options(); err != nil || !reflect.DeepEqual(got, given) {
		t.Errorf("got %+v, %v", got, err)
	}
	os.Unsetenv("SHOP_TOKEN")
	if _, err := stored.options(); err == nil {
		t.Error("it goes on without the variable")
	}
}
