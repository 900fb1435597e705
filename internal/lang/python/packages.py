"""Tells of installed packages: "sources DISTRIBUTION", "provider MODULE", or "probe" with a list of uses as its input."""

import contextlib
import importlib
import importlib.metadata
import importlib.util
import inspect
import json
import os
import sys
import warnings
from typing import Any


def sources(name: str) -> None:
    try:
        distribution = importlib.metadata.distribution(name)
        tops = {file.parts[0] for file in distribution.files or []} - {"..", "__pycache__"}
        if any(not top.endswith(("-info", ".pth")) for top in tops):
            print(distribution.locate_file(""), *sorted(tops), sep="\n")
            return
    except importlib.metadata.PackageNotFoundError:
        pass
    spec = importlib.util.find_spec(name.replace("-", "_"))
    if spec and spec.origin:
        print(*os.path.split(os.path.dirname(spec.origin) if spec.submodule_search_locations else spec.origin), sep="\n")


def provider(module: str) -> None:
    """Prints the distribution that has a module, or that has this name itself."""
    name = importlib.metadata.packages_distributions().get(module, [module])[0]
    for found in importlib.metadata.distributions(name=name):
        print(name, found.version)
        return
    if module not in sys.stdlib_module_names and importlib.util.find_spec(module):
        print(module)


def resolve(use: dict[str, Any]) -> dict[str, str]:
    """Follows a dotted name through modules and classes, and returns what is wrong with it."""
    path = use["module"]
    try:
        value: Any = importlib.import_module(path)
    except ModuleNotFoundError as error:
        return {"kind": "module", "name": error.name or path, "message": str(error)}
    for name in use["names"] or []:
        if not inspect.ismodule(value) and not inspect.isclass(value):
            return {}
        try:
            value = getattr(value, name)
        except (AttributeError, ImportError) as error:
            try:
                value = importlib.import_module(f"{path}.{name}")
            except ImportError:
                said = str(error) if " " in str(error) else f"{path} has no attribute '{name}'"
                return {"kind": "member", "name": name, "owner": path, "message": said}
        path += "." + name
    if use["keywords"]:
        parameters = inspect.signature(value).parameters
        if all(p.kind != p.VAR_KEYWORD for p in parameters.values()):
            for keyword in use["keywords"]:
                if keyword not in parameters:
                    return {"kind": "type", "name": keyword, "message": f"{path}() got an unexpected keyword argument '{keyword}'"}
    return {}


def probe() -> None:
    findings = []
    for use in json.load(sys.stdin):
        finding = {}
        # A library may print as it loads, or fail for a reason of its own.
        with warnings.catch_warnings(record=True) as caught, contextlib.redirect_stdout(sys.stderr), contextlib.suppress(Exception):
            warnings.simplefilter("always")
            finding = resolve(use)
            for name in reversed(use["names"] or []):
                for warning in caught:
                    if not finding and name in str(warning.message):
                        finding = {"kind": "lint", "name": name, "message": str(warning.message)}
        findings.append(finding)
    print(json.dumps(findings))


if sys.argv[1] == "probe":
    probe()
else:
    {"sources": sources, "provider": provider}[sys.argv[1]](sys.argv[2])
