package ops

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
)

func TestUsersAreTakenInTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, order := newSlots(1), make(chan string, 10)
		leaving, leave := context.WithCancel(t.Context())
		for name := range strings.FieldsSeq("a1 a2 a3 a4 x1 b1 b2 c1") {
			ctx := t.Context()
			if name == "x1" {
				ctx = leaving
			}
			go func() {
				if s.take(ctx, name[:1]) == nil {
					order <- name
				}
			}()
			synctest.Wait()
		}
		leave()
		var got []string
		for range 7 {
			if synctest.Wait(); len(order) != 1 {
				t.Fatalf("after %v, %d have the one slot", got, len(order))
			}
			got = append(got, <-order)
			s.give()
		}
		if strings.Join(got, " ") != "a1 b1 c1 a2 b2 a3 a4" || s.free != 1 {
			t.Errorf("%v, with %d free", got, s.free)
		}
	})
}
