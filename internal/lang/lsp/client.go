package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/url"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/darn/darn/internal/base/source"
)

type object = map[string]any

// A client is one session with a server.
type client struct {
	conn    *jsonrpc2.Conn
	project *source.Project
	root    string // at which the server sees the project
	pulls   bool   // the server gives diagnostics when asked

	mu        sync.Mutex
	published map[string][]json.RawMessage // the diagnostics that it has sent, by file
	loaded    bool
	news      chan struct{}
}

func connect(ctx context.Context, project *source.Project, root string, conn io.ReadWriteCloser) *client {
	c := &client{project: project, root: root, published: map[string][]json.RawMessage{}, news: make(chan struct{}, 1)}
	c.conn = jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(conn, jsonrpc2.VSCodeObjectCodec{}),
		jsonrpc2.AsyncHandler(jsonrpc2.HandlerWithError(c.handle)), jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	return c
}

// handle takes what the server sends unasked. It grants every request with nothing.
func (c *client) handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
	var params struct {
		URI         string
		Diagnostics []json.RawMessage
		Quiescent   bool
		Items       []any
	}
	if request.Params != nil {
		_ = json.Unmarshal(*request.Params, &params) // other methods have other parameters
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch request.Method {
	case "textDocument/publishDiagnostics":
		c.published[c.file(params.URI)] = params.Diagnostics
	case "experimental/serverStatus":
		c.loaded = c.loaded || params.Quiescent
	case "workspace/configuration":
		return make([]any, len(params.Items)), nil
	}
	select {
	case c.news <- struct{}{}:
	default:
	}
	return nil, nil
}

func (c *client) initialize(ctx context.Context, server Server) error {
	capabilities := object{
		"textDocument": object{
			"publishDiagnostics": object{"dataSupport": true},
			"diagnostic":         object{},
			"hover":              object{"contentFormat": []string{"plaintext"}},
			"codeAction": object{
				"dataSupport":              true,
				"codeActionLiteralSupport": object{"codeActionKind": object{"valueSet": []string{"quickfix"}}},
			},
		},
		"experimental": object{"serverStatusNotification": true},
	}
	var reply struct {
		Capabilities struct{ DiagnosticProvider any }
	}
	err := c.conn.Call(ctx, "initialize", object{
		"processId": nil, "rootUri": c.uri("."), "workspaceFolders": []object{{"uri": c.uri("."), "name": "project"}},
		"capabilities": capabilities, "initializationOptions": server.Options,
	}, &reply)
	if err != nil {
		return err
	}
	c.pulls = reply.Capabilities.DiagnosticProvider != nil
	return c.conn.Notify(ctx, "initialized", object{})
}

// settle waits until the server has read the project and the open files.
func (c *client) settle(ctx context.Context, server Server, files []string) error {
	for {
		c.mu.Lock()
		unread := slices.ContainsFunc(files, func(file string) bool { _, ok := c.published[file]; return !ok })
		waits := server.Loads && !c.loaded || !c.pulls && unread
		c.mu.Unlock()
		if !waits {
			return nil
		}
		select {
		case <-c.news:
		case <-c.conn.DisconnectNotify():
			return errors.New("the language server has ended")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *client) uri(file string) string {
	return (&url.URL{Scheme: "file", Path: filepath.Join(c.root, file)}).String()
}

// file returns the project's own file that a URI names, or "".
func (c *client) file(uri string) string {
	u, err := url.Parse(uri)
	if err != nil {
		return ""
	}
	file, err := filepath.Rel(c.root, u.Path)
	if err != nil || source.Protected(file) {
		return ""
	}
	return file
}
