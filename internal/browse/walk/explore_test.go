package walk

import "testing"

func TestOneFormThatFailsForTwoRecordsIsOneFinding(t *testing.T) {
	save := func(address string) Finding {
		return Finding{
			Fingerprint: address, NetworkURL: &address, Status: 500,
			Trail: []Step{{Action: "click", Selector: "button", Label: "Save", Writes: true}},
		}
	}
	for other, want := range map[string]int{"/people/bob": 1, "/teams/ann": 2} {
		e := &explorer{}
		e.addFinding(save("/people/ann"), nil)
		e.addFinding(save(other), nil)
		if len(e.Findings) != want {
			t.Errorf("%s: %d findings", other, len(e.Findings))
		}
	}
}
