package golang

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var ecosystemPart = lang.Ecosystem{
	Name:      "go",
	Compilers: []lang.Compiler{{Name: "go", For: "Go", Install: "see https://go.dev/doc/install"}},
	Programs:  strings.Fields("go gofmt goimports golangci-lint staticcheck"),
	Manifests: []string{"go.mod"},
	Caches: lang.Caches{
		Variables: []string{"GOCACHE", "GOPATH", "GOMODCACHE"},
		Home:      []string{"go"},
		Downloads: func(project *source.Project) []string {
			return append(lang.DownloadsIn("go.mod", "GOPATH", "go", "pkg")(project),
				lang.DownloadsIn("go.mod", "GOMODCACHE", "go/pkg/mod", ".")(project)...)
		},
		Harmless: `GO[A-Z0-9]+|CGO_\w*`,
		Env:      viewEnv,
	},
	Web:   webApp,
	Usual: lang.ByManifest(lang.Usual{File: "go.mod", Command: "go test ./...", Rank: lang.BuildSystem}),
}

func viewEnv(v lang.View) []string {
	// Without -count, Go would answer "ok (cached)" after a change to a file that it does not track.
	flags := cmp.Or(v.User("GOFLAGS"), savedFlags()) + " " + v.Extra("GOFLAGS") + " -count=1"
	env := []string{"GOFLAGS=" + strings.TrimSpace(flags)}
	if v.Cache != "" {
		env = append(env, "GOCACHE="+filepath.Join(v.Cache, "go-build"))
	}
	return env
}

// savedFlags returns those of "go env -w", which Go reads only while the variable is empty.
func savedFlags() string {
	dir, _ := os.UserConfigDir()
	saved, _ := os.ReadFile(cmp.Or(os.Getenv("GOENV"), filepath.Join(dir, "go", "env"))) // most users have none
	_, rest, _ := strings.Cut("\n"+string(saved), "\nGOFLAGS=")
	flags, _, _ := strings.Cut(rest, "\n")
	return flags
}
