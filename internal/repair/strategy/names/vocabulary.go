package names

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/lang"
)

// maxVocabulary is how many bytes of the project's files are read for their words.
const maxVocabulary = 8 << 20

// A vocabulary is the words of a file and its neighbours.
type vocabulary struct {
	code    map[string]int    // how often each stands in code
	members map[string]bool   // those that follow a dot
	homes   map[string]string // the nearest file that has each
	pieces  map[string]int    // the parts of names, and the words of comments, in lower case
}

var piece = regexp.MustCompile(`[A-Z]?[a-z]+`)

func newVocabulary(site lang.Site, f *lang.File) *vocabulary {
	v := &vocabulary{code: map[string]int{}, members: map[string]bool{}, homes: map[string]string{}, pieces: map[string]int{}}
	size := 0
	for _, file := range append([]string{f.Path}, f.Pack.Neighbours(site.Project, f.Path)...) {
		src := site.Project.Read(file)
		if size += len(src); size > maxVocabulary && file != f.Path {
			break
		}
		previous := ""
		for _, t := range f.Pack.Syntax.Lexicon.All(string(src)) {
			if t.Kind == lex.Word {
				if v.code[t.Text]++; v.code[t.Text] == 1 {
					v.homes[t.Text] = file
				}
				v.members[t.Text] = v.members[t.Text] || previous == "." || previous == "->" || previous == "?." || previous == "::"
			}
			if previous = t.Text; size < maxVocabulary/40 && t.Kind != lex.Mark {
				v.addPieces(t.Text)
			}
		}
	}
	v.addPieces(strings.Join(slices.Concat(f.Pack.Names.Builtins, f.Pack.Names.Members, f.Pack.Syntax.Keywords), " ") + everyday)
	return v
}

func (v *vocabulary) addPieces(text string) {
	for _, p := range piece.FindAllString(text, -1) {
		v.pieces[strings.ToLower(p)]++
	}
}

// everyday holds words that programmers make names of.
const everyday = ` amount answer array average base begin best buffer cache center check child column config context count counter current
	data date depth digit distance element end entry error field file first flag group height index input item key label last left length
	level limit line list maximum mean message middle minimum mode name negative node number offset order output pair parent part path point
	position positive prefix previous price product query record request response result right row score second size source start state
	status step suffix sum target temp text time token total user value weight width word`

// oddness says how little a name looks like the project's other words. own is
// how often the name itself is among them.
func (v *vocabulary) oddness(name string, own int) (odd float64) {
	if name[0] >= 'A' && name[0] <= 'Z' {
		odd += 0.5
	}
	if strings.Contains(strings.Trim(name, "_"), "__") {
		odd++
	}
	for _, p := range piece.FindAllString(name, -1) {
		if p = strings.ToLower(p); v.pieces[p] > own || v.pieces[strings.TrimSuffix(p, "s")] > own {
			continue
		}
		// An unknown word is judged by its rarest run of three letters.
		rarest := math.MaxInt
		for padded := "^" + p + "$"; len(padded) >= 3; padded = padded[1:] {
			seen := 0
			for other := range v.pieces {
				if other != p && strings.Contains("^"+other+"$", padded[:3]) {
					seen++
				}
			}
			rarest = min(rarest, seen)
		}
		odd += 1 + 1/float64(1+rarest)
	}
	return odd
}

func mentions(src []byte, name string) bool { return bytes.Contains(src, []byte(name)) }
