package testkit

import (
	"flag"
	"testing"
)

// RunSeeded runs a package's tests with the same draws for its properties each time, unless -rapid.seed gives others.
func RunSeeded(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
