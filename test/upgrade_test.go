package test

import (
	"archive/zip"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/testkit"
)

func writeZip(t *testing.T, name string, files map[string]string) {
	t.Helper()
	file := must(os.Create(name))(t)
	archive := zip.NewWriter(file)
	for path, text := range files {
		fmt.Fprint(must(archive.Create(path))(t), text)
	}
	if archive.Close() != nil || file.Close() != nil {
		t.Fatal("cannot write ", name)
	}
}

const total = "def total(values):\n    known = [v for v in values if v]\n    return sum(known)\n"

// releases are the versions of two private packages, which no table could know of.
var releases = map[string]string{
	"gauge 1.0": "def depth(raw, unit='m'):\n    return f'{raw}{unit}'\n\n\n" + total,
	"gauge 1.5": `import warnings


def level(raw, unit='m'):
    return f'{raw}{unit}'


def depth(raw, unit='m'):
    warnings.warn('depth is deprecated, use level instead', DeprecationWarning, stacklevel=2)
    return f'{raw}{unit}'


` + total,
	"gauge 2.0": "def level(raw, unit='m'):\n    return f'{raw}{unit}'\n\n\n" + total,
	"gauge 3.0": "def level(raw, unit='m'):\n    return f'{raw}{unit}'\n\n\n" + strings.Replace(total, "total", "_total", 1),
	"label 1.0": "def title(text):\n    return text.title()\n",
	"label 1.1": "def title(text):\n    return text.title()\n",
}

// gauged returns a committed project that has both packages installed at 1.0, or gauge at another version.
func gauged(t *testing.T, gauge string) app.Options {
	t.Helper()
	t.Parallel()
	testkit.Need(t, "python3", "git")
	wheels := t.TempDir()
	for release, code := range releases {
		name, version, _ := strings.Cut(release, " ")
		info := name + "-" + version + ".dist-info/"
		writeZip(t, filepath.Join(wheels, name+"-"+version+"-py3-none-any.whl"), map[string]string{
			name + "/__init__.py": code,
			info + "METADATA":     "Metadata-Version: 2.1\nName: " + name + "\nVersion: " + version + "\n",
			info + "WHEEL":        "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
			info + "RECORD":       name + "/__init__.py,,\n",
		})
	}
	o := python(t, map[string]string{
		".gitignore":       ".venv\n__pycache__\n",
		"requirements.txt": "--no-index\n--find-links " + wheels + "\ngauge==" + gauge + "\nlabel==1.0\n",
		"river.py":         "import gauge\n\n\ndef report(raw):\n    return gauge.depth(raw)\n\n\ndef flow(values):\n    return gauge.total(values)\n",
		"unused.py":        "from gauge import depth\n\n\ndef feet(raw):\n    return depth(raw, unit='ft')\n",
		"test_river.py": "import unittest\n\nimport river\n\n\nclass River(unittest.TestCase):\n    def test_report(self):\n" +
			"        self.assertEqual(river.report(2), '2m')\n\n    def test_flow(self):\n        self.assertEqual(river.flow([1, 2]), 3)\n",
	})
	o.Command = ".venv/bin/python -m unittest -v"
	testkit.Shell(t, o.Dir, "python3 -m venv .venv && .venv/bin/pip install -q -r requirements.txt")
	testkit.Commit(t, o.Dir)
	return o
}

func table(r *app.Result) (rows []string) {
	for _, u := range r.Upgrades {
		rows = append(rows, strings.Join([]string{u.Name, u.From, u.To, u.Status}, " "))
	}
	return rows
}

func wantMended(t *testing.T, o app.Options, r *app.Result, rows ...string) {
	t.Helper()
	files := ownFiles(o.Dir)
	if !r.Applied || !slices.Equal(table(r), rows) || !strings.Contains(files["river.py"], "gauge.level(raw)") ||
		files["unused.py"] != "from gauge import level\n\n\ndef feet(raw):\n    return level(raw, unit='ft')\n" {
		t.Fatalf("%s %s: %q\n%s", r.Status, r.Cause, table(r), r.Diff)
	}
}

func TestFixAsksTheOldVersionAndMendsEveryUse(t *testing.T) {
	o := gauged(t, "1.5")
	testkit.Shell(t, o.Dir, "sed -i s/gauge==1.5/gauge==2.0/ requirements.txt && .venv/bin/pip install -q -r requirements.txt")
	wantMended(t, o, fix(t, o), "gauge 1.5 2.0 mended")
}

func TestFixNoticesAnUpgradeThatNoFileShows(t *testing.T) {
	o := gauged(t, "1.5")
	testkit.Shell(t, o.Dir, "sed -i 's/gauge==1.5/gauge>=1.0/' requirements.txt && git commit -qa --amend --no-edit && "+
		".venv/bin/pip install -q -r requirements.txt gauge==2.0")
	wantMended(t, o, fix(t, o), "gauge 1.5 2.0 mended")
}

func TestAMissFindsThePackageAndHoldsOnlyThatBack(t *testing.T) {
	o := gauged(t, "1.5")
	testkit.Shell(t, o.Dir, "sed -i 's/gauge==1.5/gauge==3.0/; s/label==1.0/label==1.1/' requirements.txt && "+
		".venv/bin/pip install -q -r requirements.txt && git commit -qam bump")
	before, r := ownFiles(o.Dir), fix(t, o)
	if r.Success || !maps.Equal(before, ownFiles(o.Dir)) || !strings.Contains(r.Cause, "gauge from 1.5 to 3.0") || r.Review == nil ||
		!strings.Contains(r.Diff, "gauge.level") || strings.Contains(r.Diff, "_total") {
		t.Fatalf("%s: %s\n%s", r.Status, r.Cause, r.Diff)
	}
	if got := testkit.ChangedLines(r.HoldBack); !strings.Contains(got, "+gauge==1.5") || strings.Contains(got, "label") {
		t.Errorf("it holds back:\n%s", got)
	}
	if !slices.ContainsFunc(r.NeedsPerson, func(n app.Note) bool { return n.File == "river.py" && strings.Contains(n.Message, "def total") }) {
		t.Errorf("the uses are %v", r.NeedsPerson)
	}
}

func TestUpgradeGoesThroughTheVersionThatWarns(t *testing.T) {
	for _, kind := range []string{"", "copy"} {
		t.Run(kind, func(t *testing.T) {
			o := gauged(t, "1.0")
			o.Sandbox, o.Upgrade = kind, &app.Upgrading{Packages: []string{"gauge@2"}}
			before, r := ownFiles(o.Dir), fix(t, o)
			wantMended(t, o, r, "gauge 1.0 2.0 mended")
			testkit.Shell(t, o.Dir, "grep -qx gauge==2.0 requirements.txt && .venv/bin/pip freeze | grep -qx gauge==1.0")
			testkit.Shell(t, o.Dir, r.Install+" && "+o.Command)
			if _, err := history(t, o).Undo(t.Context(), ""); err != nil || !maps.Equal(before, ownFiles(o.Dir)) {
				t.Errorf("after undo: %v, %q", err, ownFiles(o.Dir))
			}
		})
	}
}

func TestACommandThatNamesTheEnvironmentGetsTheNewPackages(t *testing.T) {
	o := gauged(t, "1.5")
	o.Upgrade = &app.Upgrading{Packages: []string{"label"}}
	outside := filepath.Join(t.TempDir(), "env")
	testkit.Shell(t, o.Dir, "cp -a .venv "+outside)
	for _, env := range []string{filepath.Join(o.Dir, ".venv"), outside} {
		o.Command = "PATH=" + env + `/bin:$PATH python -c 'import importlib.metadata as m; assert m.version("label") == "1.0"'`
		if r := fix(t, o); r.Success || !slices.Equal(table(r), []string{"label 1.0 1.1 held_back"}) {
			t.Errorf("%s: %s: %q", env, r.Cause, table(r))
		}
	}
}

func TestUpgradeAllKeepsWhatGoesGreen(t *testing.T) {
	o := gauged(t, "1.5")
	o.Upgrade = &app.Upgrading{All: true}
	r := fix(t, o)
	if wantMended(t, o, r, "label 1.0 1.1 upgraded", "gauge 1.5 2.0 mended"); !strings.Contains(r.Upgrades[1].Why, "from 3.0") {
		t.Errorf("it says %q", r.Upgrades[1].Why)
	}
}

func TestDeprecationsChangeNoVersion(t *testing.T) {
	o := gauged(t, "1.5")
	o.Upgrade = &app.Upgrading{Deprecations: true}
	r := fix(t, o)
	if wantMended(t, o, r); strings.Contains(r.Diff, "requirements") {
		t.Error(r.Diff)
	}
}

func TestAnUpgradeThatCannotBeMadeChangesNothing(t *testing.T) {
	o := gauged(t, "1.5")
	before := ownFiles(o.Dir)
	for name, code := range map[string]string{
		"gague": "unknown_package", "gauge@9": "unresolved", "gauge@2.0.7": "unresolved", "gauge@1.0": "usage", "--index-url": "usage",
	} {
		o.Upgrade = &app.Upgrading{Packages: []string{name}}
		_, err := app.Fix(t.Context(), o)
		wantCode(t, err, code)
	}
	o.Upgrade = &app.Upgrading{Packages: []string{"gauge"}}
	if r := fix(t, o); r.Success || !slices.Equal(table(r), []string{"gauge 1.5 3.0 held_back"}) || r.Review == nil ||
		!slices.Contains(r.Steps, "This much goes green: darn upgrade gauge@2.0") {
		t.Errorf("%s: %q, %q", r.Status, table(r), r.Steps)
	}
	o.Command = ".venv/bin/python -m unittest no_such_test"
	if r := fix(t, o); r.Success || !strings.Contains(r.Cause, "before any upgrade") || !maps.Equal(before, ownFiles(o.Dir)) {
		t.Errorf("%s: %s", r.Status, r.Cause)
	}
	testkit.Write(t, o.Dir, map[string]string{"requirements.txt": "--index-url http://127.0.0.1:" + testkit.FreePort(t) + "\ngauge==1.5\n"})
	_, err := app.Fix(t.Context(), o)
	wantCode(t, err, "registry_down")
}

func TestUpgradeFollowsAGoModuleToItsNewPath(t *testing.T) {
	proxy := t.TempDir()
	for _, m := range []struct{ path, version, code string }{
		{"example.com/tide", "v1.0.0", "// Deprecated: Use Height instead.\nfunc Depth() int { return 2 }\n\nfunc Height() int { return 2 }\n"},
		{"example.com/tide/v2", "v2.0.0", "func Height() int { return 2 }\n"},
	} {
		manifest, at, top := "module "+m.path+"\n\ngo 1.22\n", m.path+"/@v/", m.path+"@"+m.version+"/"
		testkit.Write(t, proxy, map[string]string{
			at + "list": m.version + "\n", at + m.version + ".mod": manifest, at + m.version + ".info": `{"Version": "` + m.version + `"}`,
		})
		writeZip(t, filepath.Join(proxy, at, m.version+".zip"), map[string]string{top + "go.mod": manifest, top + "tide.go": "package tide\n\n" + m.code})
	}
	t.Setenv("GOPROXY", "file://"+proxy)
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOFLAGS", "-modcacherw")
	t.Setenv("GOMODCACHE", t.TempDir())
	o := python(t, map[string]string{
		"go.mod":  "module shore\n\ngo 1.22\n\nrequire example.com/tide v1.0.0\n",
		"main.go": "package main\n\nimport \"example.com/tide\"\n\nfunc main() { println(tide.Depth()) }\n",
	})
	testkit.Shell(t, o.Dir, "go mod tidy")
	o.Command, o.Upgrade = "go vet ./...", &app.Upgrading{Packages: []string{"tide"}}
	if r := fix(t, o); !slices.Equal(table(r), []string{"example.com/tide v1.0.0 v2.0.0 mended"}) {
		t.Fatalf("%s %s: %q", r.Status, r.Cause, table(r))
	}
	wantFile(t, o, "main.go", "package main\n\nimport \"example.com/tide/v2\"\n\nfunc main() { println(tide.Height()) }\n")
	testkit.Shell(t, o.Dir, "go mod tidy -diff && go vet ./...")
}

// The manifest names each version by its archive, so npm asks no registry.
func TestFixReadsWhatAJavaScriptPackageHasLost(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node", "npm", "git")
	archives := testkit.Project(t, map[string]string{
		"1/package/package.json": `{"name": "dep", "version": "1.0.0"}`,
		"1/package/short.js":     "module.exports = () => 'id';\n",
		"1/package/index.js":     "exports.safeDump = (s) => s;\nfunction scan(p, cb) { const found = [p]; cb(found); }\nexports.scan = scan;\n",
		"2/package/package.json": `{"name": "dep", "version": "2.0.0", "exports": {".": "./index.js"}}`,
		"2/package/index.js": "exports.short = () => 'id';\nexports.dump = (s) => s;\nasync function scan(p) { return p; }\nexports.scan = scan;\n" +
			"exports.safeDump = function () { throw new Error('Function dep.safeDump is removed. Use dep.dump instead.'); };\n",
	})
	testkit.Shell(t, archives, "for v in 1 2; do tar -C $v -czf dep-$v.0.0.tgz package; done")
	install := "npm install --offline --no-audit --no-fund --no-package-lock"
	o := python(t, map[string]string{
		".gitignore": "node_modules\n", "package.json": `{"dependencies": {"dep": "file:` + archives + `/dep-1.0.0.tgz"}}`,
		"main.js": "const id = require('dep/short');\nconst dep = require('dep');\n\nconsole.log(id());\n" +
			"exports.later = (text) => dep.safeDump(text);\nexports.each = (text, cb) => dep.scan(text, cb);\n",
	})
	testkit.Commit(t, o.Dir)
	testkit.Shell(t, o.Dir, "sed -i s/dep-1/dep-2/ package.json && "+install)
	o.Command = "node main.js"
	r := fix(t, o)
	if r.Applied || !strings.Contains(r.Diff, "require('dep').short;") || !strings.Contains(r.Diff, "dep.dump(text)") ||
		!strings.Contains(r.Cause, "main.js:6: scan takes no callback") {
		t.Errorf("%s\n%s", r.Cause, r.Diff)
	}
}
