package sandbox

import (
	"context"
	"errors"
	"io"
	"os"
)

// A Talk is the other end of a program's standard input and output. root is where the program sees the project.
type Talk func(ctx context.Context, root string, conn io.ReadWriteCloser) ([]byte, error)

// Converse runs a command until talk returns, and returns what that has learned: nil if either side gave up.
func (v *View) Converse(ctx context.Context, c Command, talk Talk) ([]byte, error) {
	// Unlike any other reader, a file is handed to the program itself, so that nothing waits to copy from it.
	stdin, toProgram, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	fromProgram, stdout := io.Pipe()
	c.Stdin, c.Stdout, c.Stderr = stdin, stdout, io.Discard
	running, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan error)
	go func() {
		_, err := v.Run(running, c)
		stop()
		ended <- errors.Join(err, stdin.Close(), stdout.Close())
	}()
	conn := struct {
		io.Reader
		io.WriteCloser
	}{fromProgram, toProgram}
	learned, failure := talk(running, v.Root(), conn)
	stop()
	_, _ = toProgram.Close(), fromProgram.Close() // talk may have done so
	if err := <-ended; err != nil && !errors.Is(err, context.Canceled) {
		return nil, err
	}
	if failure != nil {
		learned = nil
	}
	return learned, ctx.Err()
}
