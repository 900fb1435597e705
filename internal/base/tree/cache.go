package tree

import (
	"hash/maphash"
	"runtime"
	"slices"
	"sync"
	"time"
	"weak"
)

// Each strategy and the gate parse a file for themselves, which for a large one takes seconds. Trees never change, so all
// that are still in memory are shared. They take some fifty times the room of their source, so only the last few are kept
// there, and not for long.
const (
	// Beyond the first few, trees are kept only while their sources are small together.
	fewKept, maxKept = 3, 16
	smallSource      = 128 << 10
	keptFor          = time.Minute
)

type key struct {
	grammar Grammar
	hash    uint64
}

var (
	seed  = maphash.MakeSeed()
	alive sync.Map // of weak.Pointer[Node], by key
	kept  struct {
		sync.Mutex
		roots []*Node // the one last used first
		timer *time.Timer
	}
)

func lookUp(g Grammar, src []byte) *Node {
	found, _ := alive.Load(key{g, maphash.Bytes(seed, src)})
	pointer, _ := found.(weak.Pointer[Node])
	root := pointer.Value()
	if root == nil || root.file.src != string(src) {
		return nil
	}
	keep(root)
	return root
}

func share(g Grammar, root *Node) {
	k, pointer := key{g, maphash.String(seed, root.file.src)}, weak.Make(root)
	alive.Store(k, pointer)
	runtime.AddCleanup(root, func(k key) { alive.CompareAndDelete(k, pointer) }, k)
	keep(root)
}

func keep(root *Node) {
	kept.Lock()
	defer kept.Unlock()
	others := slices.DeleteFunc(kept.roots, func(other *Node) bool { return other == root })
	kept.roots = append([]*Node{root}, others[:min(len(others), maxKept-1)]...)
	for i, size := 0, 0; i < len(kept.roots); i++ {
		if size += len(kept.roots[i].file.src); i >= fewKept && size > smallSource {
			kept.roots = slices.Clone(kept.roots[:i])
		}
	}
	if kept.timer != nil {
		kept.timer.Stop()
	}
	kept.timer = time.AfterFunc(keptFor, func() {
		kept.Lock()
		defer kept.Unlock()
		kept.roots = nil
	})
}
