package lang

import "testing"

func TestOnlyATypeThatHoldsEveryValueIsWider(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"i32", "i64"}: true, {"u8", "i16"}: true, {"i32", "f64"}: true, {"f32", "f64"}: true, {"usize", "u64"}: true,
		{"usize", "f64"}: true, {"u32", "usize"}: true,
		{"i64", "i32"}: false, {"i8", "u64"}: false, {"u32", "i32"}: false, {"i32", "f32"}: false, {"i64", "f64"}: false,
		{"f32", "i64"}: false, {"u64", "usize"}: false, {"usize", "i64"}: false, {"i32", "Meters"}: false,
	} {
		if got := Widens(pair[0], pair[1]); got != want {
			t.Errorf("%s to %s: got %t", pair[0], pair[1], got)
		}
	}
}
