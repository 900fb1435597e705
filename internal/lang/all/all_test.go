package all

import "testing"

func TestEachPackHasWhatTheGateCannotDoWithout(t *testing.T) {
	for _, p := range Packs {
		for field, has := range map[string]bool{
			"IsTest": p.IsTest != nil, "Tests.Assertion": p.Tests.Assertion != nil, "Tests.Skip": p.Tests.Skip != nil,
			"Cheats.Exit": p.Cheats.Exit != nil,
		} {
			if !has {
				t.Errorf("the pack %s needs %s", p.Name, field)
			}
		}
	}
}
