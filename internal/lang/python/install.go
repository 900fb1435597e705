package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/config"
	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/lang"
)

// distributions names the packages that are installed under another name than they are imported by.
var distributions = map[string]string{
	"yaml": "PyYAML", "PIL": "Pillow", "cv2": "opencv-python", "sklearn": "scikit-learn", "bs4": "beautifulsoup4",
	"dateutil": "python-dateutil", "dotenv": "python-dotenv", "jwt": "PyJWT", "attr": "attrs", "pkg_resources": "setuptools",
	"distutils": "setuptools", "cgi": "legacy-cgi", "cgitb": "legacy-cgi", "audioop": "audioop-lts",
	"asyncore": "pyasyncore", "asynchat": "pyasynchat",
}

// departed gives the release of Python in which each module left the standard library.
var departed = lang.Homes(`
	3.12 asynchat asyncore distutils imp smtpd
	3.13 aifc audioop cgi cgitb chunk crypt imghdr lib2to3 mailcap nis nntplib ossaudiodev pipes sndhdr spwd sunau telnetlib uu xdrlib`)

var noModule = regexp.MustCompile(`^\S*python[\d.]*: No module named (\S+)`)

// readNoModule reads what "python -m" says of a tool that is not there.
func readNoModule(t *lang.Transcript) {
	t.Each(noModule, func(i int, m []string) {
		d := diag.Diagnostic{Tool: "python", Kind: diag.Module, Type: "ModuleNotFoundError", Name: m[1], Message: "No module named " + m[1]}
		t.Add(lang.Finding{Diagnostic: d, At: i}, nil)
	})
}

func install(s lang.Site, d diag.Diagnostic) *diag.Environment {
	top, rest, _ := strings.Cut(d.Name, ".")
	own := slices.ContainsFunc(s.Project.Files(), func(file string) bool { return strings.HasSuffix("/"+file, "/"+top+"/__init__.py") })
	file, name := cmp.Or(d.File, path.Join(s.Dir, "pyproject.toml")), cmp.Or(distributions[top], top)
	switch {
	case own && rest != "":
		return nil
	case own:
		return lang.NotInstalled(d.Name, cmp.Or(manager(s, file).sync, pip(s)+" -e ."))
	case departed[top] != nil:
		cure := "replace it as \"What's New in Python " + departed[top][0] + "\" says"
		if distributions[top] != "" {
			cure = adding(s, file, name)
		}
		return &diag.Environment{Cause: top + " left the standard library in Python " + departed[top][0] + ".", Cure: cure}
	}
	return lang.NotInstalled(d.Name, adding(s, file, name))
}

// A packageManager holds the commands of one. They are empty for pip.
type packageManager struct{ add, sync string }

func manager(s lang.Site, file string) packageManager {
	switch {
	case s.Project.Above(file, "uv.lock") != "":
		return packageManager{"uv add", "uv sync"}
	case s.Project.Above(file, "poetry.lock") != "":
		return packageManager{"poetry add", "poetry install"}
	}
	return packageManager{}
}

// pip returns the start of the line that installs into the command's environment. One that uv has made has no pip.
func pip(s lang.Site) string {
	python := strings.TrimPrefix(interpreter(s), s.Project.Root()+"/")
	if strings.Contains(string(s.Project.Read(".venv/pyvenv.cfg")), "\nuv = ") {
		return "uv pip install"
	}
	return shell.Join(python, "-m", "pip", "install")
}

var requirementName = regexp.MustCompile(`^[\w.-]+`)

// adding returns the command that installs a package, and declares it if the project has not.
func adding(s lang.Site, file, name string) string {
	isIt := func(text string) bool { return normal(requirementName.FindString(text)) == normal(name) }
	manifest, _ := config.Parse("pyproject.toml", []byte(lang.Near(s.Project, file, "pyproject.toml")))
	at := slices.IndexFunc(manifest, func(setting config.Setting) bool {
		return strings.Contains(strings.Join(setting.Keys, " "), "dependenc") &&
			(isIt(setting.Value) || slices.ContainsFunc(setting.Keys, isIt))
	})
	tool := manager(s, file)
	switch {
	case tool.add == "":
	case at < 0:
		return tool.add + " " + name
	case manifest[at].Keys[0] == "dependency-groups" && tool.sync == "uv sync":
		return "uv sync --group " + manifest[at].Keys[1]
	case slices.Contains(manifest[at].Keys, "optional-dependencies"):
		return tool.sync + " --all-extras"
	default:
		return tool.sync
	}
	list := path.Join(s.Project.Above(file, "requirements.txt"), "requirements.txt")
	if slices.ContainsFunc(strings.Split(string(s.Project.Read(list)), "\n"), isIt) {
		return pip(s) + " -r " + shell.Join(list)
	}
	return pip(s) + " " + name
}
