// Package lsp puts a checker's questions to a language server, which runs in a view for one batch of them.
package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

// maxOpen is how many files that mention a name are opened, since some servers search no others.
const maxOpen = 60

// A Server is a program that speaks the Language Server Protocol on its standard streams.
type Server struct {
	Argv []string
	// Languages gives the protocol's id of a language by a file's extension.
	Languages map[string]string
	// Options holds its initializationOptions.
	Options any
	// Loads is true if it answers before it has read the project, and says when it has.
	Loads bool
}

// Ask returns the answers of the first server that works, or nil.
func Ask(ctx context.Context, s lang.Site, questions []lang.Question, servers ...Server) []lang.Answer {
	for _, server := range servers {
		talk := func(ctx context.Context, root string, conn io.ReadWriteCloser) ([]byte, error) {
			answers, err := server.answer(ctx, s.Project, root, conn, questions)
			if err != nil {
				return nil, err
			}
			return json.Marshal(answers)
		}
		if answers := s.AskHelper(ctx, lang.ToolCall{Argv: server.Argv, Dir: ".", Talk: talk}, questions); answers != nil {
			return answers
		}
	}
	return nil
}

func (server Server) answer(ctx context.Context, project *source.Project, root string, conn io.ReadWriteCloser,
	questions []lang.Question,
) ([]lang.Answer, error) {
	c := connect(ctx, project, root, conn)
	defer c.conn.Close()
	if err := c.initialize(ctx, server); err != nil {
		return nil, err
	}
	files := server.concerned(project, questions)
	for _, file := range files {
		text := strings.TrimPrefix(string(project.Read(file)), source.BOM)
		document := object{"uri": c.uri(file), "languageId": server.Languages[path.Ext(file)], "version": 1, "text": text}
		if err := c.conn.Notify(ctx, "textDocument/didOpen", object{"textDocument": document}); err != nil {
			return nil, err
		}
	}
	if err := c.settle(ctx, server, files); err != nil {
		return nil, err
	}
	answers := make([]lang.Answer, len(questions))
	for i, q := range questions {
		answers[i] = c.ask(ctx, q)
	}
	return answers, ctx.Err()
}

// concerned returns the files to open.
func (server Server) concerned(project *source.Project, questions []lang.Question) (files []string) {
	for _, q := range questions {
		if !slices.Contains(files, q.File) {
			files = append(files, q.File)
		}
	}
	for _, file := range project.Files() {
		mentions := func(q lang.Question) bool {
			return (q.Topic == lang.References || q.Topic == lang.Implementers) && bytes.Contains(project.Read(file), []byte(q.Name))
		}
		if len(files) < maxOpen && server.Languages[path.Ext(file)] != "" && !slices.Contains(files, file) &&
			slices.ContainsFunc(questions, mentions) {
			files = append(files, file)
		}
	}
	return files
}
