package python

import (
	"strings"

	"github.com/darn/darn/internal/lang"
)

var ecosystemPart = lang.Ecosystem{
	Name:      "python",
	Compilers: []lang.Compiler{{Name: "python3", For: "Python", Install: "apt install python3"}},
	Programs: strings.Fields(`python mypy pyright ty ruff black flake8 pylint isort
		tox nox pre-commit uv poetry pdm hatch pipenv coverage`),
	Installers: []string{"pip"},
	Manifests:  []string{"requirements.txt", "pyproject.toml"},
	Installed:  []string{"requirements.txt", "uv.lock", "poetry.lock"},
	Caches: lang.Caches{
		Variables: []string{"PYTHONPYCACHEPREFIX", "VIRTUAL_ENV", "UV_CACHE_DIR"},
		Products:  []string{"build", ".tox", ".nox", ".venv", "venv", ".mypy_cache", "*.pyc"},
		Absolute:  []string{"*env/bin/*", "*env/lib/*/site-packages/*.pth", "*env/lib/*/site-packages/__editable__*"},
		Harmless:  `VIRTUAL_ENV|(PYTHON|PYTEST_|PYENV_|PIP_|UV_)\w*`,
		Env:       viewEnv,
	},
	Web: webApp,
	Usual: lang.ByManifest(
		lang.Usual{File: "uv.lock", Command: "uv run pytest", Rank: lang.Convention},
		lang.Usual{File: "pyproject.toml", Command: "python3 -m pytest", Rank: lang.Convention},
		lang.Usual{File: "pytest.ini", Command: "python3 -m pytest", Rank: lang.Convention},
		lang.Usual{File: "setup.py", Command: "python3 -m pytest", Rank: lang.Convention},
	),
}
