package shell_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/shell"
)

func TestAllow(t *testing.T) {
	policy := shell.Policy{
		Project: "/p", Dir: "/p/sub", Extra: []string{"bazel"}, Toolchain: []string{"npm", "node", "python", "gcc", "go", "gofmt"},
	}
	for line, refused := range map[string]string{
		"npm test":                            "",
		"CI=1 python3.12 -m pytest | tail -5": "",
		"gcc-14 -o app a.c && ./app":          "",
		"x86_64-linux-gnu-gcc a.c":            "",
		`test -z "$(gofmt -l .)"`:             "",
		"cd .. && scripts/check":              "",
		"sh ../check.sh":                      "",
		"git -C .. diff --exit-code":          "",
		"bazel test //...":                    "",
		"f() { go vet; }; f":                  "",
		"timeout 5 env A=1 node a.js":         "",
		"rm -rf data":                         "rm",
		`"r"m x`:                              "rm",
		"node a.js; rm x":                     "rm",
		"node $(rm x)":                        "rm",
		"cat <(rm x)":                         "rm",
		"A=`rm x` node a.js":                  "rm",
		"env A=1 rm x":                        "rm",
		"bash -c 'rm x'":                      "rm",
		"node a.js | sh":                      "sh",
		"eval node":                           "eval",
		"git clean -fdx":                      "git",
		"../../outside":                       "../../outside",
		"cd /bin && ./rm x":                   "./rm",
		"$TOOL x":                             "$TOOL",
	} {
		got := &shell.Refused{}
		if err := policy.Allow(line); err != nil && !errors.As(err, &got) || got.Program != refused {
			t.Errorf("%s: got %v, want %q refused", line, err, refused)
		}
	}
	if err := policy.Allow("node 'open"); err == nil {
		t.Error("a line with an open quote was allowed")
	}
}

func FuzzJoinKeepsArguments(f *testing.F) {
	for _, seed := range []string{"a b", "$(rm x)", "it's", "größe", "", "*", "~", "{a,b}", "\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, arg string) {
		_ = shell.Policy{Project: "/p", Dir: "/p"}.Allow(arg)
		if strings.Contains(arg, "\x00") {
			return
		}
		calls, err := shell.Calls(shell.Join("node", arg))
		if err != nil || len(calls) != 1 || !slices.Equal(calls[0].Args, []string{"node", arg}) {
			t.Fatalf("%q came back as %+v, %v", arg, calls, err)
		}
	})
}
