//go:build !linux

package sandbox

import "math"

func landlockVersion() int { return 0 }

func confine([]string) error { return nil }

func opaque(string) bool { return false }

func memoryPages() int { return math.MaxInt }
