package walk

import "testing"

func TestWhatCountsAsResolved(t *testing.T) {
	click := []Step{{Action: "click", Key: "save"}}
	thrown := func(fingerprint, message, at string, beside ...string) Finding {
		return Finding{
			Fingerprint: fingerprint, Category: ConsoleError, Message: message, Stack: new("at f (" + at +
				")\n"), Trail: click, Beside: beside,
		}
	}
	first := thrown("a", "tasks.fitler is not a function", "a.js:3:9")
	dead := Finding{Fingerprint: "old", Category: DeadButton, Trail: click}
	troubled := map[string][]string{"save": {"script"}}
	for name, c := range map[string]struct {
		was  Finding
		now  Walk
		want [4]int // resolved, persisted, new, unreached
	}{
		"cured":                     {first, Walk{}, [4]int{1, 0, 0, 0}},
		"hidden by a script":        {first, Walk{Troubles: troubled}, [4]int{0, 0, 0, 1}},
		"cured beside an old fault": {thrown("a", "x", "a.js:1:1", "script"), Walk{Troubles: troubled}, [4]int{1, 0, 0, 0}},
		"moved":                     {first, Walk{Findings: []Finding{thrown("b", first.Message, "a.js:8:2")}}, [4]int{0, 1, 0, 0}},
		"misspelled anew": {first, Walk{Findings: []Finding{thrown("b", "tasks.filtr is no function", "a.js:3:7")}},
			[4]int{0, 1, 0, 0}},
		"followed by another": {
			first, Walk{Findings: []Finding{thrown("b", "b is null", "b.js:1:1")}, Troubles: map[string][]string{"save": {"b"}}}, [4]int{0,
				0, 1, 1},
		},
		"one of two alike": {
			thrown("a", "x", "a.js:1:1", "a", "b"), Walk{Findings: []Finding{thrown("b", "x", "a.js:2:1")}}, [4]int{1, 0, 1, 0},
		},
		"stored by an earlier release": {dead, Walk{Findings: []Finding{{Fingerprint: "new", Formerly: "old"}}}, [4]int{0, 1, 0, 0}},
		"dead on another page": {
			Finding{
				Fingerprint: "here", Formerly: "old", Trail: click}, Walk{Findings: []Finding{{Fingerprint: "there",
				Formerly: "old"}}}, [4]int{1, 0, 1, 0},
		},
	} {
		c.now.Tried = []string{"save"}
		d := Compare(&Walk{Findings: []Finding{c.was}}, &c.now, nil)
		if got := [4]int{len(d.Resolved), len(d.Persisted), len(d.New), len(d.Unreached)}; got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
