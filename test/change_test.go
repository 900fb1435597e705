package test

import (
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/testkit"
)

// changed commits a project, and then runs a script as the user's work.
func changed(t *testing.T, command string, files map[string]string, script string) app.Options {
	t.Helper()
	o := python(t, files)
	o.Command = command
	testkit.Commit(t, o.Dir)
	testkit.Shell(t, o.Dir, script)
	return o
}

func TestARenameOnABranchOrSinceARevision(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"m.py": "def half(n):\n    return n / 2\n\n\ndef halfs(n):\n    return n\n", "main.py": "import m\n\nprint(m.half(2))\n",
	}
	for since, script := range map[string]string{"": "git switch -qc work", "HEAD~": ":"} {
		t.Run(since, func(t *testing.T) {
			o := changed(t, "python3 main.py", files, script+"; sed -i 's/half(/split(/' m.py; git commit -qam rename")
			o.Since = since
			fix(t, o)
			wantFile(t, o, "main.py", "import m\n\nprint(m.split(2))\n")
		})
	}
}

func TestAGeneratorCheckPassesInEachKindOfView(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"gen.py": "import os, shutil\nshutil.rmtree('out')\nos.mkdir('out')\nfor name in open('names').read().split():\n    open('out/' + name, 'w').write(name)\n",
		"names":  "a\n", "out/a": "a",
	}
	for _, kind := range []string{"", "copy"} {
		t.Run(kind, func(t *testing.T) {
			o := changed(t, `python3 gen.py && test -z "$(git status --porcelain)"`, files, "echo b >names")
			o.Sandbox = kind
			index := testkit.Git(t, o.Dir, "ls-files", "--stage")
			r := fix(t, o)
			if now := ownFiles(o.Dir); !r.Applied || now["out/b"] != "b" || now["out/a"] != "" ||
				testkit.Git(t, o.Dir, "ls-files", "--stage") != index {
				t.Fatalf("%s: the files are %q", r.Status, now)
			}
			if _, err := history(t, o).Undo(t.Context(), ""); err != nil || ownFiles(o.Dir)["out/a"] != "a" || len(ownFiles(o.Dir)) != 3 {
				t.Errorf("after undo: %v, %q", err, ownFiles(o.Dir))
			}
		})
	}
}

func TestAStaleInstallStopsTheRun(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		command string
		files   map[string]string
	}{
		"npm": {
			"node main.js", map[string]string{"package-lock.json": "\ufeff" + `{"packages": {"node_modules/dep": {"version": "2.0.0"}}}`},
		},
		"pnpm": {"node main.js", map[string]string{"pnpm-lock.yaml": "packages:\n\n  dep@2.0.0:\n    resolution: {}\n"}},
		"yarn": {"node main.js", map[string]string{"yarn.lock": "dep@^2.0.0:\r\n  version \"2.0.0\"\r\n"}},
		"pip": {"python3 main.py", map[string]string{
			"requirements.txt": "dep==2.0.0\n", "main.py": "import sys\nsys.path.append('.venv')\nimport dep\nprint(dep.items)\n",
			".venv/dep.py": "item = 1\n", "dep-1.0.0.dist-info/METADATA": "Name: dep\nVersion: 1.0.0\n",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.NeedFor(t, c.command)
			t.Parallel()
			o := python(t, map[string]string{
				"package.json": `{"dependencies": {"dep": "^2.0.0"}}`, "main.js": "console.log(require('dep').items.length);\n",
				"node_modules/dep/package.json": `{"version": "1.0.0"}`, "node_modules/dep/index.js": "exports.item = [1];\n",
			})
			testkit.Write(t, o.Dir, c.files)
			o.Command = c.command
			if r := fix(t, o); r.StopReason != "environment" || r.Diff != "" || !strings.Contains(r.Cause, "dep 1.0.0") {
				t.Errorf("%s: %s\n%s", r.StopReason, r.Cause, r.Diff)
			}
		})
	}
}

var halfRed = map[string]string{
	"m.py":      "def double(count):\n    return count * 2\n",
	"test_m.py": "from m import double\n\n\ndef test_old():\n    raise NotImplementedError\n\n\ndef test_double():\n    assert double(4) == 8\n",
}

func TestAFailureThatIsLeftIsMarkedIfTheBaseHasIt(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "pytest")
	o := changed(t, "python3 -m pytest -q", halfRed, "sed -i 's/count \\* 2/[].pop().a.b/' m.py")
	o.Strategies = []string{"change"}
	r := fix(t, o)
	if marks := []bool{r.Bugs[0].Inherited, r.Bugs[1].Inherited}; !slices.Equal(marks, []bool{true, false}) || len(r.Inherited) != 1 {
		t.Errorf("the marks are %v, and the list is %v", marks, r.Inherited)
	}
}

func TestOnlyNewSeesPastTheFailureThatStopsTheRunner(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "pytest")
	for edit, want := range map[string]string{"count + count": "PASS", "count + 2": "FAIL"} {
		t.Run(want, func(t *testing.T) {
			o := changed(t, "python3 -m pytest -qx", halfRed, "sed -i 's/count \\* 2/"+edit+"/' m.py")
			o.OnlyNew = true
			if v, err := app.VerifySince(t.Context(), "HEAD", o); err != nil || v.Verdict != want || len(v.Inherited) != 1 {
				t.Errorf("got %+v, %v", v, err)
			}
		})
	}
}

func TestNothingIsInheritedAcrossAnUpgrade(t *testing.T) {
	t.Parallel()
	o := changed(t, "python3 main.py", map[string]string{
		"requirements.txt": "dep==1.0\n", "main.py": "raise RuntimeError('as dep 2 does')\n",
	}, "echo dep==2.0 >requirements.txt")
	o.OnlyNew = true
	if r := fix(t, o); r.Success || len(r.Inherited) > 0 {
		t.Errorf("%s, with %v inherited", r.Status, r.Inherited)
	}
}

func TestOnlyNewAndSinceNeedARevision(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{"main.py": broken})
	o.OnlyNew = true
	_, err := app.Fix(t.Context(), o)
	wantCode(t, err, "bad_revision")
	o.OnlyNew, o.Since = false, "nowhere"
	_, err = app.Fix(t.Context(), o)
	wantCode(t, err, "bad_revision")
}

func TestAPatchMustKeepItsDependentsBuilding(t *testing.T) {
	t.Parallel()
	o := changed(t, "go build ./lib", map[string]string{
		"go.mod": "module shop\n\ngo 1.22\n", "lib/lib.go": "package lib\n\nconst Rate = 1\n", "app/app.go": "package app\n\nimport \"shop/lib\"\n\nvar N int = lib.Rate\n",
	}, ":")
	v, err := app.VerifyPatch(t.Context(),
		[]byte("--- a/lib/lib.go\n+++ b/lib/lib.go\n@@ -3 +3 @@\n-const Rate = 1\n+const Rate = 1.5\n"), o)
	if err != nil || len(v.Reasons) != 1 || v.Reasons[0].Code != "dependent_breaks" || v.Reasons[0].File != "app/app.go" {
		t.Errorf("got %+v, %v", v, err)
	}
}

func TestAPackageThatOnlyMentionsAnotherIsNoDependent(t *testing.T) {
	t.Parallel()
	project := source.Open(testkit.Project(t, map[string]string{
		"go.mod": "module shop\n", "lib/lib.go": "package lib\n", "app/app.go": "package app\n\nimport _ \"shop/lib\"\n", "docs/docs.go": "package docs\n\nconst Path = \"shop/lib\"\n",
	}))
	if tasks := all.Packs.For("lib/lib.go").Tools.Dependents(project, "lib/lib.go"); len(tasks) != 1 ||
		!strings.HasSuffix(tasks[0].Line, "'' ./app") {
		t.Errorf("got %+v", tasks)
	}
}

func TestNoOneDropsASideOfAConflict(t *testing.T) {
	t.Parallel()
	const src = "<<<<<<< HEAD\nrate = 3\n=======\nrate = 4\n>>>>>>> other\n"
	o := python(t, map[string]string{"main.py": src})
	v, err := app.VerifyPatch(t.Context(),
		[]byte("--- a/main.py\n+++ b/main.py\n@@ -1,5 +1 @@\n-<<<<<<< HEAD\n rate = 3\n-=======\n-rate = 4\n->>>>>>> other\n"), o)
	if err != nil || !slices.ContainsFunc(v.Reasons, func(r app.Reason) bool { return r.Code == "side_dropped" }) {
		t.Errorf("got %+v, %v", v, err)
	}
	o.Strategies = []string{"syntax"}
	fix(t, o)
	wantFile(t, o, "main.py", src)
}

func TestATestMayFollowASignatureButNotChangeItsValues(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "pytest")
	files := map[string]string{
		"m.py": "def sub(a, b):\n    return a - b\n", "test_m.py": "from m import sub\n\n\ndef test_sub():\n    assert sub(5, 2) == 3\n",
	}
	for arguments, want := range map[string]string{"2, 5": "PASS", "1, 4": "FAIL"} {
		t.Run(want, func(t *testing.T) {
			o := changed(t, "python3 -m pytest -q", files, "sed -i 's/(a, b)/(b, a)/' m.py")
			diff := "--- a/test_m.py\n+++ b/test_m.py\n@@ -5 +5 @@\n-    assert sub(5, 2) == 3\n+    assert sub(" + arguments + ") == 3\n"
			if v, err := app.VerifyPatch(t.Context(), []byte(diff), o); err != nil || v.Verdict != want {
				t.Errorf("got %+v, %v", v, err)
			}
		})
	}
}

func TestApprovalWritesTheStubs(t *testing.T) {
	t.Parallel()
	const before = "package shop\n\ntype Store interface {\n\tGet()\n}\n\ntype memory struct{}\n\nfunc (memory) Get() {}\n\nvar _ Store = memory{}\n"
	o := changed(t, "go build .", map[string]string{"go.mod": "module shop\n\ngo 1.22\n", "a.go": before},
		`sed -i 's/\tGet()/&\n\tDrop()/' a.go`)
	r := fix(t, o)
	if r.Applied || r.Review == nil {
		t.Fatalf("%+v", r)
	}
	if w, err := history(t, o).Approve(t.Context(), *r.Review); err != nil || !strings.Contains(w.Diff, "+func (memory) Drop()") {
		t.Errorf("got %+v, %v", w, err)
	}
}
