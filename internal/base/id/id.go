// Package id makes the ids of darn's records.
package id

import (
	"crypto/rand"
	"fmt"
)

// New returns a prefix, a hyphen and 12 random hex digits.
func New(prefix string) string {
	var random [6]byte
	_, _ = rand.Read(random[:]) // it never fails
	return fmt.Sprintf("%s-%x", prefix, random)
}
