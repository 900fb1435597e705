//go:build !linux

package sandbox

import "math"

const landlockNetwork = 4

func landlockVersion() int { return 0 }

func confine([]string, bool) error { return nil }

func opaque(string) bool { return false }

func memoryPages() int { return math.MaxInt }
