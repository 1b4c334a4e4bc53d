package session

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"pivi/trial/internal/task"
)

// maxInput is the most that is read for one line or one paste, which is far more than a prompt may hold.
const maxInput = 64 << 10

// input is where prompts come from.
type input interface {
	// prompt returns io.EOF when no more will come.
	prompt(ctx context.Context, suggestion string) (string, error)
	// keys yields what is pressed during a turn.
	keys() <-chan key
	// hasMore reports whether a prompt is waiting.
	hasMore() bool
	close()
}

func openInput(ctx context.Context, config Config, display *display) (input, error) {
	in, typed := terminalOf(config.In)
	if out, shown := terminalOf(config.Out); typed && shown {
		return openEditor(ctx, config, display, in, out)
	}
	display.line(dim, "Each line of input is a prompt, such as:\n"+task.Repair)
	lines := &pipedLines{next: make(chan pipedLine, 1)}
	go lines.read(ctx, config.In, config.Limits.PromptCharacters)
	return lines, nil
}

func tooLong(limit int) error { return limitReached(fmt.Sprint(limit, " characters a prompt")) }

// pipedLines takes each line that is not empty as a prompt.
type pipedLines struct{ next chan pipedLine }

type pipedLine struct {
	text string
	err  error
}

func (p *pipedLines) read(ctx context.Context, in io.Reader, limit int) {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxInput)
	lines.Split(scanLines)
	for {
		line := nextLine(lines, limit)
		select {
		case p.next <- line:
		case <-ctx.Done():
			return
		}
		if line.err != nil {
			return
		}
	}
}

// scanLines ends a line at a lone carriage return too.
func scanLines(data []byte, atEOF bool) (int, []byte, error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

func nextLine(lines *bufio.Scanner, limit int) pipedLine {
	for lines.Scan() {
		switch text := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\uFEFF")); {
		case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
			return pipedLine{err: errors.New("the input is not UTF-8 text; if it is UTF-16, save it again as UTF-8")}
		case utf8.RuneCountInString(text) > limit:
			return pipedLine{err: tooLong(limit)}
		case text != "":
			return pipedLine{text: text}
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return pipedLine{err: tooLong(limit)}
	case err != nil:
		return pipedLine{err: fmt.Errorf("cannot read the input: %w", err)}
	}
	return pipedLine{err: io.EOF}
}

func (p *pipedLines) prompt(ctx context.Context, _ string) (string, error) {
	select {
	case line := <-p.next:
		return line.text, line.err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// hasMore does not wait, so that a pipe which stays open cannot hold up the end.
func (p *pipedLines) hasMore() bool {
	select {
	case line := <-p.next:
		return !errors.Is(line.err, io.EOF)
	default:
		return false
	}
}

func (*pipedLines) keys() <-chan key { return nil }

func (*pipedLines) close() {}
