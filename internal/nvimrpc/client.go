// Package nvimrpc speaks msgpack-RPC to Neovim.
package nvimrpc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/vmihailenco/msgpack/v5"
)

// ErrClosed is wrapped by the error of every call that the end of the connection cut short.
var ErrClosed = errors.New("the connection to Neovim is closed")

// Client is one connection to Neovim. It is safe for concurrent use.
//
// Results and notifications hold nil, bool, int64, float64, string (not always UTF-8), []any and
// map[string]any. A buffer, window or tab page is its number, which Neovim also takes back.
// Struct fields are matched by their msgpack tag, or else their json tag.
type Client struct {
	writer io.WriteCloser
	wake   chan struct{} // tells the write loop that outbox has grown
	done   chan struct{}

	mu          sync.Mutex
	outbox      [][]byte
	lastID      uint32
	pending     map[uint32]chan response
	subscribers map[string][]func(args []any)
	cause       error // why the connection ended; set before done closes
}

// New starts a client. It reads r until r ends, which Neovim sees to once w is closed.
func New(r io.Reader, w io.WriteCloser) *Client {
	c := &Client{
		writer:      w,
		wake:        make(chan struct{}, 1),
		done:        make(chan struct{}),
		pending:     map[uint32]chan response{},
		subscribers: map[string][]func([]any){},
	}
	go c.readLoop(r)
	go c.writeLoop()
	return c
}

// Call sends a request and decodes its answer into result, which may be nil. When ctx ends, Call stops
// waiting, though Neovim may still act on the request.
func (c *Client) Call(ctx context.Context, method string, result any, args ...any) error {
	if err := c.call(ctx, method, result, args); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	return nil
}

func (c *Client) call(ctx context.Context, method string, result any, args []any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	answered := make(chan response, 1)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.pending[id] = answered
	c.mu.Unlock()
	defer c.takePending(id)

	if err := c.send(kindRequest, id, method, arguments(args)); err != nil {
		return err
	}
	select {
	case answer := <-answered:
		return answer.decode(result)
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-c.done:
		// Neovim may have answered just before it left.
		if len(answered) > 0 {
			return (<-answered).decode(result)
		}
		return c.cause
	}
}

// Notify queues a message that has no answer. It never blocks, and messages keep the order of their sending.
func (c *Client) Notify(method string, args ...any) error {
	if err := c.send(kindNotification, method, arguments(args)); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	return nil
}

// Subscribe calls handler for each notification of method, in order, and before any later response is
// delivered. Nothing is read while a handler runs, so it must not wait for a Call.
func (c *Client) Subscribe(method string, handler func(args []any)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.subscribers[method] = append(c.subscribers[method], handler)
}

// Close ends the connection and every waiting call, and drops what is not yet written. It may be called again.
func (c *Client) Close() error {
	return c.end(ErrClosed)
}

// Done is closed by Close, or once Neovim has ended the connection and all that it sent is handled.
func (c *Client) Done() <-chan struct{} {
	return c.done
}

func (c *Client) end(cause error) error {
	c.mu.Lock()
	if c.cause != nil {
		c.mu.Unlock()
		return nil
	}
	c.cause = cause
	c.outbox = nil
	close(c.done)
	c.mu.Unlock()
	return c.writer.Close()
}

func (c *Client) takePending(id uint32) chan response {
	c.mu.Lock()
	defer c.mu.Unlock()
	answered := c.pending[id]
	delete(c.pending, id)
	return answered
}

// send leaves the writing to the write loop, so that a peer that stops reading blocks no caller.
func (c *Client) send(fields ...any) error {
	var message bytes.Buffer
	encoder := msgpack.NewEncoder(&message)
	encoder.SetCustomStructTag("json")
	if err := encoder.Encode(fields); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cause != nil {
		return c.cause
	}
	c.outbox = append(c.outbox, message.Bytes())
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return nil
}

func (c *Client) writeLoop() {
	for {
		select {
		case <-c.done:
			return
		case <-c.wake:
		}
		c.mu.Lock()
		messages := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, message := range messages {
			if _, err := c.writer.Write(message); err != nil {
				// The read loop ends the connection, once it has delivered all that Neovim sent.
				_ = c.writer.Close()
				return
			}
		}
	}
}

// arguments keeps an empty list from going out as nil, which Neovim refuses.
func arguments(args []any) []any {
	if args == nil {
		return []any{}
	}
	return args
}
