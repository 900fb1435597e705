package ops

import (
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/darn/darn/internal/app"
)

// An argument's type gives it its limits.
type (
	recordID     string
	shellLine    string
	line         string
	commit       string
	repairMode   string
	ruleName     string
	deliveryMode string
	resolution   string
	reviewStatus string
	runState     string
	taskStatus   string
	severity     string
	toolchain    string
	attempts     int
	retries      int
	percentage   int
	milliseconds int
	count        int
	// A storedIntent is passed on as the store has it.
	storedIntent []byte
)

func (s storedIntent) MarshalJSON() ([]byte, error) { return s, nil }

// The sizes of a page of a list.
const (
	usualPage = 50
	maxPage   = 200
)

func oneOf(values ...string) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		s.Enum = append(s.Enum, value)
	}
	return s
}

func between(least, most float64) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "integer", Minimum: &least, Maximum: &most}
}

func text(pattern string, least, most int) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Pattern: pattern, MinLength: &least, MaxLength: &most}
}

var types = sync.OnceValue(func() map[reflect.Type]*jsonschema.Schema {
	known := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[recordID]():     text("", 1, 200),
		reflect.TypeFor[shellLine]():    text(`^[^\x00]*$`, 0, 64<<10),
		reflect.TypeFor[line]():         text(`^[^\x00\n]*$`, 0, 1000),
		reflect.TypeFor[commit]():       text(`^([0-9a-f]{40}|[0-9a-f]{64})$`, 40, 64),
		reflect.TypeFor[repairMode]():   oneOf("deterministic", "none", "sampling", "claude", "openai", "agent"),
		reflect.TypeFor[ruleName]():     oneOf(app.RuleNames()...),
		reflect.TypeFor[deliveryMode](): oneOf("local", "local-vm", "github-pr", "provider-redeploy"),
		reflect.TypeFor[resolution]():   oneOf("fixed", "wont_fix", "duplicate", "not_a_bug"),
		reflect.TypeFor[reviewStatus](): oneOf("pending", "approved", "rejected", "undone"),
		reflect.TypeFor[runState]():     oneOf(app.RunStates()...),
		reflect.TypeFor[taskStatus]():   oneOf("queued", "running", "unended", "done", "failed", "cancelled"),
		reflect.TypeFor[severity]():     oneOf("blocker", "major", "minor", "none"),
		reflect.TypeFor[toolchain]():    oneOf(app.Toolchains()...),
		reflect.TypeFor[attempts]():     between(1, 5),
		reflect.TypeFor[retries]():      between(0, 10),
		reflect.TypeFor[percentage]():   between(0, 100),
		reflect.TypeFor[milliseconds](): between(1, float64(time.Hour.Milliseconds())),
		reflect.TypeFor[count]():        between(1, maxPage),
		reflect.TypeFor[time.Time]():    {Type: "string", Format: "date-time"},
	}
	known[reflect.TypeFor[storedIntent]()] = infer(reflect.TypeFor[app.Intent](), known)
	return known
})

func infer(t reflect.Type, known map[reflect.Type]*jsonschema.Schema) *jsonschema.Schema {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	s, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: known})
	if err != nil {
		panic(err) // the types are darn's own
	}
	return s
}

// reply returns the schema of a document that darn writes. A later release may add fields to it.
func reply(t reflect.Type) *jsonschema.Schema {
	var open func(*jsonschema.Schema)
	open = func(s *jsonschema.Schema) {
		if s.Items != nil {
			open(s.Items)
		}
		for _, property := range s.Properties {
			s.AdditionalProperties = nil
			open(property)
		}
	}
	s := infer(t, types())
	open(s)
	return s
}

// ResultSchema returns the published schema of a fix's result.
func ResultSchema() *jsonschema.Schema {
	s := reply(reflect.TypeFor[app.Result]())
	s.Schema, s.Title = "https://json-schema.org/draft/2020-12/schema", "The result of darn fix"
	grades := oneOf("guess", "likely", "certain").Enum
	s.Properties["status"].Enum = oneOf("noop", "repaired", "partial", "failed", "queued", "running").Enum
	s.Properties["stopReason"].Enum = oneOf("success", "noop", "no_improvement", "cycle", "max_attempts", "budget", "timeout", "flaky",
		"environment", "provider", "corrected", "interrupted", "invariant", "refused", "").Enum
	s.Properties["confidence"].Enum = slices.Concat(grades, []any{nil})
	s.Properties["run"].Pattern = `^r-[0-9a-f]{12}$`
	s.Properties["fixes"].Items.Properties["result"].Enum = oneOf("success", "failed", "dropped", "no_patch").Enum
	s.Properties["bugs"].Items.Properties["state"].Enum = oneOf("WAIT", "REPRO", "PATCH", "VERIFY", "DONE", "ESCALATE").Enum
	return s
}

type opSchemas struct {
	in, out  *jsonschema.Schema
	resolved *jsonschema.Resolved
}

// schemas are made on first use, so that other commands do not wait for them.
var schemas func() map[*Op]opSchemas

func init() {
	schemas = sync.OnceValue(func() map[*Op]opSchemas {
		all := map[*Op]opSchemas{}
		for _, op := range Table {
			s := opSchemas{in: infer(op.in, types()), out: reply(op.out)}
			if grade := s.in.Properties["min_confidence"]; grade != nil {
				grade.Enum = oneOf("guess", "likely", "certain").Enum
			}
			var err error
			if s.resolved, err = s.in.Resolve(nil); err != nil {
				panic(err)
			}
			all[op] = s
		}
		return all
	})
}
