package tree

import (
	"slices"
	"sync"
	"time"
)

// Each strategy and the gate parse a file for themselves, which for a large one takes seconds. Trees never change, so
// the last few are shared. They take some fifty times the room of their source, and are not kept for long.
const (
	// Beyond the first few, trees are kept only while their sources are small together.
	fewCached, maxCached = 3, 16
	smallSource          = 128 << 10
	keptFor              = time.Minute
)

type cached struct {
	grammar Grammar
	root    *Node
}

var cache struct {
	sync.Mutex
	trees []cached // the one last used first
	timer *time.Timer
}

func lookUp(g Grammar, src []byte) *Node {
	cache.Lock()
	defer cache.Unlock()
	for i, c := range cache.trees {
		if c.grammar == g && c.root.file.src == string(src) {
			cache.trees = slices.Insert(slices.Delete(cache.trees, i, i+1), 0, c)
			return c.root
		}
	}
	return nil
}

func keep(g Grammar, root *Node) {
	cache.Lock()
	defer cache.Unlock()
	cache.trees = append([]cached{{g, root}}, cache.trees[:min(len(cache.trees), maxCached-1)]...)
	for i, size := 0, 0; i < len(cache.trees); i++ {
		if size += len(cache.trees[i].root.file.src); i >= fewCached && size > smallSource {
			cache.trees = slices.Clone(cache.trees[:i])
		}
	}
	if cache.timer != nil {
		cache.timer.Stop()
	}
	cache.timer = time.AfterFunc(keptFor, func() {
		cache.Lock()
		defer cache.Unlock()
		cache.trees = nil
	})
}
