package pirpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"strconv"
	"sync"
)

// ErrClosed means that Pi's output ended before the answer came.
var ErrClosed = errors.New("the connection to Pi has ended")

// Fields are the members of a record beside its type and id.
type Fields map[string]any

// Client sends commands to one Pi.
type Client struct {
	writing sync.Mutex
	stdin   io.WriteCloser
	done    chan struct{}
	ended   error // why, once done is closed

	mu      sync.Mutex
	lastID  int
	waiting map[string]chan Record
}

// New reads Pi's output until it ends. onEvent gets, in order, every record that answers no Call.
func New(stdout io.Reader, stdin io.WriteCloser, onEvent func(Record)) *Client {
	c := &Client{stdin: stdin, done: make(chan struct{}), ended: ErrClosed, waiting: map[string]chan Record{}}
	go c.read(stdout, onEvent)
	return c
}

// Call sends a command and returns the data of its response. A refusal is an error.
func (c *Client) Call(ctx context.Context, command string, fields Fields) (json.RawMessage, error) {
	answer := make(chan Record, 1)
	c.mu.Lock()
	c.lastID++
	id := strconv.Quote(strconv.Itoa(c.lastID))
	c.waiting[id] = answer
	c.mu.Unlock()
	defer c.take(id)

	sent := make(chan error, 1)
	go func() { sent <- c.Send(command, json.RawMessage(id), fields) }()
	for {
		select {
		case err := <-sent:
			if err != nil {
				return nil, fmt.Errorf("%s: %w: %w", command, ErrClosed, err)
			}
		case response := <-answer:
			return result(command, response)
		case <-c.done:
			if len(answer) > 0 {
				return result(command, <-answer)
			}
			return nil, fmt.Errorf("%s: %w", command, c.ended)
		case <-ctx.Done():
			return nil, fmt.Errorf("no response to %s: %w", command, ctx.Err())
		}
	}
}

// Send writes a record and waits for nothing. id may be nil.
func (c *Client) Send(kind string, id json.RawMessage, fields Fields) error {
	record := Fields{"type": kind}
	maps.Copy(record, fields)
	if id != nil {
		record["id"] = id
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	return json.NewEncoder(c.stdin).Encode(record)
}

// Close closes Pi's input, which asks it to exit.
func (c *Client) Close() error { return c.stdin.Close() }

// Done is closed once Pi's output has ended.
func (c *Client) Done() <-chan struct{} { return c.done }

func result(command string, response Record) (json.RawMessage, error) {
	if !response.Success {
		return nil, fmt.Errorf("%s was refused: %s", command, response.Error)
	}
	return response.Data, nil
}

func (c *Client) take(id string) chan Record {
	c.mu.Lock()
	defer c.mu.Unlock()
	answer := c.waiting[id]
	delete(c.waiting, id)
	return answer
}

func (c *Client) read(stdout io.Reader, onEvent func(Record)) {
	defer close(c.done)
	if err := ReadEach(stdout, func(record Record) { c.deliver(record, onEvent) }); err != nil {
		c.ended = fmt.Errorf("%w: %w", ErrClosed, err)
	}
}

func (c *Client) deliver(record Record, onEvent func(Record)) {
	if record.Type == "response" {
		if answer := c.take(string(record.ID)); answer != nil {
			answer <- record
			return
		}
	}
	onEvent(record)
}
