package check

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

// A task is one of several programs that print at the same time, as the packages of a workspace do.
type task struct {
	// home is its folder or the name of its package, if the runner tells that.
	home  string
	lines []string
}

// runners holds the programs that put a prefix before each line of a task. A prefix counts only once its task has been
// announced, since any program may print such text. prefix and home may name the pattern's groups.
var runners = []struct {
	clue         string // spares most lines the pattern
	announces    *regexp.Regexp
	prefix, home string
}{
	{"$ ", regexp.MustCompile(`^(\S+) (\S+)\$ \S`), "$1 $2:", "$1"},                              // pnpm
	{": cache ", regexp.MustCompile(`^(([^\s:]+):\S+): cache (miss|hit|bypass)\b`), "$1:", "$2"}, // turbo
	{"> nx run ", regexp.MustCompile(`^> nx run ([^\s:]+):`), "$1:", "$1"},                       // Nx
}

// untangle returns the output as each task would have printed it alone, and as text where it was JSON.
// What belongs to no task comes first.
func untangle(packs lang.Packs, output []string) []*task {
	tasks, byKey := []*task{{}}, map[string]*task{}
	begin := func(key, home string) *task {
		if byKey[key] == nil {
			byKey[key] = &task{home: home}
			tasks = append(tasks, byKey[key])
		}
		return byKey[key]
	}
	outputs := packs.Outputs()
	for _, line := range output {
		for _, r := range runners {
			if !strings.Contains(line, r.clue) {
				continue
			}
			if m := r.announces.FindStringSubmatchIndex(line); m != nil {
				begin(string(r.announces.ExpandString(nil, r.prefix, line, m)), string(r.announces.ExpandString(nil, r.home, line, m)))
			}
		}
		owner := tasks[0]
		if prefix, rest, ok := strings.Cut(line+" ", ": "); ok && byKey[prefix+":"] != nil {
			owner, line = byKey[prefix+":"], strings.TrimSuffix(rest, " ")
		}
		decoded, ok := decode(outputs, line)
		switch {
		case !ok:
			decoded.Lines = []string{shorten(line)}
		case decoded.Task != "":
			owner = begin(owner.home+"\n"+decoded.Task, owner.home)
		}
		owner.lines = append(owner.lines, decoded.Lines...)
	}
	return tasks
}

func isJSON(line string) bool { return strings.HasPrefix(line, `{"`) || strings.HasPrefix(line, `[{"`) }

func decode(outputs []lang.Output, line string) (lang.Decoded, bool) {
	if !isJSON(line) {
		return lang.Decoded{}, false
	}
	for _, output := range outputs {
		if output.Decode == nil {
			continue
		}
		if decoded, ok := output.Decode([]byte(line)); ok {
			return decoded, true
		}
	}
	return lang.Decoded{}, false
}

// folderOf returns the folder of a task's home, or "". pnpm cuts the start off a long path.
func folderOf(project *source.Project, home string) string {
	for _, file := range project.Files() {
		if name := path.Base(file); name != "package.json" && name != "project.json" {
			continue
		}
		var manifest struct{ Name string }
		_ = json.Unmarshal(project.Read(file), &manifest) // one that does not parse has no name
		if dir := path.Dir(file); manifest.Name == home || strings.HasSuffix("/"+dir, "/"+strings.TrimPrefix(home, ".../")) {
			return dir
		}
	}
	return ""
}
