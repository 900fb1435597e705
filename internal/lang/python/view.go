package python

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/darn/darn/internal/lang"
)

func viewEnv(v lang.View) []string {
	env := lang.Redirect("PYTHONPYCACHEPREFIX")(v)
	if v.Cache == "" {
		return env
	}
	env = append(env, "UV_CACHE_DIR="+filepath.Join(v.Cache, "uv"), "POETRY_CACHE_DIR="+filepath.Join(v.Cache, "pypoetry"))
	// Poetry finds an environment in its cache, by the project's path. In a copy both are others, but it takes one that is active.
	active := cmp.Or(v.User("VIRTUAL_ENV"), poetryEnvironment(v))
	if active == "" {
		return env
	}
	env = append(env, "VIRTUAL_ENV="+active)
	// An editable install there names the real project. These come before it, and the view points them at the copy.
	if paths := editable(active, v.Project); paths != nil && !lang.Within(active, v.Project) {
		if own := cmp.Or(v.Extra("PYTHONPATH"), v.User("PYTHONPATH")); own != "" {
			paths = append([]string{own}, paths...)
		}
		env = append(env, "PYTHONPATH="+strings.Join(paths, ":"))
	}
	return env
}

// poetryEnvironment returns the one that Poetry keeps outside the project for the command's folder, or "".
func poetryEnvironment(v lang.View) string {
	cache := filepath.Join(cmp.Or(v.User("XDG_CACHE_HOME"), filepath.Join(v.User("HOME"), ".cache")), "pypoetry")
	if runtime.GOOS == "darwin" {
		cache = filepath.Join(v.User("HOME"), "Library/Caches/pypoetry")
	}
	all := cmp.Or(v.User("POETRY_VIRTUALENVS_PATH"), filepath.Join(cmp.Or(v.User("POETRY_CACHE_DIR"), cache), "virtualenvs"))
	for dir := v.Dir; lang.Within(dir, v.Project) && dir != "/"; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".venv")); err == nil {
			break
		}
		sum := sha256.Sum256([]byte(dir))
		found, _ := filepath.Glob(filepath.Join(all, "*-"+base64.URLEncoding.EncodeToString(sum[:6])+"-py*"))
		if len(found) == 0 {
			continue
		}
		// "poetry env use" notes its choice among several.
		var chosen map[string]struct{ Minor string }
		text, _ := os.ReadFile(filepath.Join(all, "envs.toml"))
		_ = toml.Unmarshal(text, &chosen) // most users have made none
		last := found[len(found)-1]
		if name := last[:strings.LastIndex(last, "-py")]; chosen[filepath.Base(name)].Minor != "" {
			return name + "-py" + chosen[filepath.Base(name)].Minor
		}
		return last
	}
	return ""
}

// editable returns the folders of a project that an environment has on its path.
func editable(environment, project string) (paths []string) {
	files, _ := filepath.Glob(filepath.Join(environment, "lib/python*/site-packages/*.pth"))
	for _, file := range files {
		text, _ := os.ReadFile(file) // Python skips it too
		for line := range strings.Lines(string(text)) {
			if path := strings.TrimSpace(line); lang.Within(path, project) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
