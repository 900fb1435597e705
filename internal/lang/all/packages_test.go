package all_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/testkit"
)

// manifests each ask for one package at 1.2.0. want is a part of the manifest once that is raised to 2.0.1, or of the line that raises it.
var manifests = []struct{ file, text, name, want string }{
	{"requirements.txt", "# pinned\nTide_Table[fast]==1.2.0 ; python_version > '3'\n", "tide-table", "Tide_Table[fast]==2.0.1 ;"},
	{"pyproject.toml", "[project]\ndependencies = [\n  \"tide>=1.2.0,<2\",\n]\n", "tide", `"tide>=2.0.1,<3"`},
	{"pyproject.toml", "[tool.poetry.dependencies]\npython = \"^3.9\"\ntide = \"^1.2.0\"\n", "tide", `tide = "^2.0.1"`},
	{"setup.cfg", "[metadata]\nlicense_file = LICENSE\n[options]\npython_requires = >=3.8\ninstall_requires =\n    tide~=1.2.0\n", "tide", "tide~=2.0.1"},
	{"package.json", `{"devDependencies": {"@sea/tide": "~1.2.0"}}`, "@sea/tide", "'--save-prefix=~' @sea/tide@2.0.1"},
	{"Cargo.toml", "[dependencies]\ntide = { version = \"1.2.0\", features = [\"a\"] }\n", "tide", `version = "2.0.1", features`},
	{"Cargo.toml", "[dev-dependencies.tide]\nversion = \"=1.2.0\"\n", "tide", `version = "=2.0.1"`},
	{"pom.xml", "<properties><t.version>1.2.0</t.version></properties><dependency>\n<groupId>sea</groupId><artifactId>tide</artifactId>" +
		"<version>${t.version}</version></dependency>", "sea:tide", "<t.version>2.0.1<"},
	{"build.gradle.kts", "dependencies { implementation(\"sea:tide:1.2.0\") }\n", "sea:tide", `"sea:tide:2.0.1"`},
}

func listed(project *source.Project, file string) (*lang.Pack, []lang.Package) {
	for _, pack := range all.Packs {
		if pack.Packages.Files != nil && pack.Packages.Files.MatchString(file) {
			return pack, pack.Packages.List(project, ".")
		}
	}
	return nil, nil
}

func TestAManifestIsReadAndRaisedHoweverItIsSaved(t *testing.T) {
	for _, m := range manifests {
		for _, text := range []string{m.text, strings.ReplaceAll(m.text, "\n", "\r\n"), "\ufeff" + m.text} {
			project := source.Open(testkit.Project(t, map[string]string{m.file: text}))
			pack, packages := listed(project, m.file)
			if fmt.Sprint(packages) != "["+m.name+" 1.2.0]" {
				t.Errorf("%q has %v", text, packages)
				continue
			}
			edits, line := pack.Packages.Manager(lang.Site{Project: project, Dir: "."}).Set([]lang.Move{{Package: packages[0], To: "2.0.1"}}, false)
			if raised, err := project.Apply(edits); err != nil || !strings.Contains(string(raised.Read(m.file))+line, m.want) {
				t.Errorf("%q: %v, %v, %s", text, err, edits, line)
			}
		}
	}
}

func FuzzManifests(f *testing.F) {
	for i, m := range manifests {
		f.Add(uint8(i), m.text)
	}
	empty := source.Open(f.TempDir())
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		file := manifests[int(which)%len(manifests)].file
		project := empty.With(map[string][]byte{file: []byte(text)})
		pack, packages := listed(project, file)
		for _, p := range packages {
			edits, _ := pack.Packages.Manager(lang.Site{Project: project, Dir: "."}).Set([]lang.Move{{Package: p, To: "2.0.1"}}, false)
			for _, e := range edits {
				if e.Start > e.End || e.End > len(text) {
					t.Errorf("%v is outside the file", e)
				}
			}
		}
	})
}
