// Package fleet has Temporal hand jobs to workers. Its history holds only the ids of tasks: all else is in the store.
package fleet

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/temporal"
)

// Options says where Temporal is.
type Options struct {
	Address, Namespace string
	// APIKey, if set, is sent with each call, over TLS.
	APIKey string
	// Silence is how long a worker may send no heartbeat before its job goes to another.
	Silence time.Duration
}

// A Fleet is a connection to Temporal.
type Fleet struct {
	Options
	client client.Client
}

// Dial connects. The caller must close the fleet.
func Dial(ctx context.Context, o Options, logger *slog.Logger) (*Fleet, error) {
	options := client.Options{
		HostPort: o.Address, Namespace: o.Namespace,
		Logger: log.NewStructuredLogger(slog.New(warnings{logger.Handler()})),
	}
	if o.APIKey != "" {
		options.Credentials = client.NewAPIKeyStaticCredentials(o.APIKey)
	}
	c, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("no Temporal server answers at %s: %w", o.Address, err)
	}
	return &Fleet{o, c}, nil
}

// warnings keeps the SDK's line for each queue out of the log.
type warnings struct{ slog.Handler }

func (warnings) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

func (w warnings) WithAttrs(attrs []slog.Attr) slog.Handler {
	return warnings{w.Handler.WithAttrs(attrs)}
}

// Close ends the connection.
func (f *Fleet) Close() { f.client.Close() }

// anyWorker is the queue that every worker takes from.
const anyWorker = "darn"

// queueFor names the queue of the jobs that need just these toolchains.
func queueFor(toolchains []string) string {
	return strings.Join(append([]string{anyWorker}, slices.Compact(slices.Sorted(slices.Values(toolchains)))...), "-")
}

// Start implements ops.Fleet.
func (f *Fleet) Start(ctx context.Context, task, user string, toolchains []string) error {
	_, err := f.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: task, TaskQueue: anyWorker,
		// A key may have 64 bytes, and Temporal need not know who the user is.
		Priority:                 temporal.Priority{FairnessKey: fmt.Sprintf("%.16x", sha256.Sum256([]byte(user)))},
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
		WorkflowIDReusePolicy:    enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY,
	}, workflowName, order{Task: task, Queue: queueFor(toolchains), Silence: f.Silence})
	return err
}

// Cancel implements ops.Fleet.
func (f *Fleet) Cancel(ctx context.Context, task string) error {
	if err := f.client.CancelWorkflow(ctx, task, ""); !errors.As(err, new(*serviceerror.NotFound)) {
		return err
	}
	return nil
}
