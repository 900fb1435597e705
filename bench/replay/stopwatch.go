package main

import (
	"syscall"
	"time"
)

// A span is a time in seconds, or a ratio of two: by the clock, and on the processors. A busy machine sways the second less.
type span struct{ wall, processor float64 }

func (s span) over(other span) span { return span{s.wall / other.wall, s.processor / other.processor} }

// stopwatch returns a function that tells what the programs run since then have taken.
func stopwatch() func() span {
	used := func() float64 {
		var use syscall.Rusage
		check(syscall.Getrusage(syscall.RUSAGE_CHILDREN, &use))
		return time.Duration(use.Utime.Nano() + use.Stime.Nano()).Seconds()
	}
	began, before := time.Now(), used()
	return func() span { return span{time.Since(began).Seconds(), used() - before} }
}
