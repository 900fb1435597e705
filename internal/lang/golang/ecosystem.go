package golang

import (
	"strings"

	"github.com/darn/darn/internal/lang"
)

var ecosystemPart = lang.Ecosystem{
	Name:      "go",
	Compilers: []lang.Compiler{{Name: "go", For: "Go", Install: "see https://go.dev/doc/install"}},
	Programs:  strings.Fields("go gofmt goimports golangci-lint staticcheck"),
	Manifests: []string{"go.mod"},
	Usual:     lang.ByManifest(lang.Usual{File: "go.mod", Command: "go test ./...", Rank: lang.BuildSystem}),
}
