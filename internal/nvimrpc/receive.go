package nvimrpc

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/vmihailenco/msgpack/v5"
)

// The first field of every msgpack-RPC message.
const (
	kindRequest = iota
	kindResponse
	kindNotification
)

// Error is a failure that Neovim reported in answer to a call.
type Error struct{ Message string }

func (e *Error) Error() string { return e.Message }

type response struct {
	failure any
	result  msgpack.RawMessage
}

func (r response) decode(result any) error {
	if r.failure != nil {
		// Neovim sends [type, message].
		if pair, ok := r.failure.([]any); ok && len(pair) == 2 {
			return &Error{Message: fmt.Sprint(pair[1])}
		}
		return &Error{Message: fmt.Sprint(r.failure)}
	}
	if result == nil {
		return nil
	}
	if err := unmarshal(r.result, result); err != nil {
		return fmt.Errorf("the result does not fit %T: %w", result, err)
	}
	return nil
}

func (c *Client) readLoop(r io.Reader) {
	decoder := msgpack.NewDecoder(bufio.NewReaderSize(r, 64<<10))
	var err error
	for err == nil {
		err = c.receive(decoder)
	}
	if errors.Is(err, io.EOF) {
		_ = c.end(ErrClosed)
		return
	}
	_ = c.end(fmt.Errorf("%w: %w", ErrClosed, err))
	// A Neovim that is blocked on a full pipe could not exit.
	_, _ = io.Copy(io.Discard, r)
}

func (c *Client) receive(decoder *msgpack.Decoder) error {
	length, err := decoder.DecodeArrayLen()
	if err != nil {
		return err
	}
	kind, err := decoder.DecodeInt()
	switch {
	case err != nil:
		return err
	case kind == kindResponse && length == 4:
		return c.receiveResponse(decoder)
	case kind == kindNotification && length == 3:
		return c.receiveNotification(decoder)
	case kind == kindRequest && length == 4:
		return c.refuseRequest(decoder)
	default:
		return fmt.Errorf("not msgpack-RPC: a message of kind %d with %d fields", kind, length)
	}
}

func (c *Client) receiveResponse(decoder *msgpack.Decoder) error {
	id, err := decoder.DecodeUint32()
	if err != nil {
		return err
	}
	var answer response
	if answer.failure, err = decodeValue(decoder); err != nil {
		return err
	}
	if answer.result, err = decoder.DecodeRaw(); err != nil {
		return err
	}
	if answered := c.takePending(id); answered != nil {
		answered <- answer
	}
	return nil
}

func (c *Client) receiveNotification(decoder *msgpack.Decoder) error {
	method, err := decoder.DecodeString()
	if err != nil {
		return err
	}
	value, err := decodeValue(decoder)
	if err != nil {
		return err
	}
	args, _ := value.([]any)
	c.mu.Lock()
	handlers := c.subscribers[method]
	c.mu.Unlock()
	for _, handler := range handlers {
		handler(args)
	}
	return nil
}

// refuseRequest answers at once, since Neovim does nothing else until it has an answer.
func (c *Client) refuseRequest(decoder *msgpack.Decoder) error {
	var id uint32
	var method string
	var args msgpack.RawMessage
	if err := decoder.DecodeMulti(&id, &method, &args); err != nil {
		return err
	}
	return c.send(kindResponse, id, []any{0, "this client serves no requests: " + method}, nil)
}
