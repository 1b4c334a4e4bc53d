package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"pivi/internal/pi/pirpc"
	"pivi/internal/pi/replayenv"
	"pivi/internal/proc/procgroup"
)

var barePi = []string{"-p", "--mode", "json", "--no-session", "--no-tools", "--no-extensions", "--no-skills", "--no-context-files"}

// piMessage is the part of a message_end's message that matters here.
type piMessage struct {
	Role, Provider, Model    string
	StopReason, ErrorMessage string
	Content                  []struct{ Type, Text string }
}

// askPi is the ModelRunner that starts a Pi for each question.
func askPi(ctx context.Context, request ModelRequest) (ModelCall, error) {
	place, err := replayenv.From(ctx)
	if err != nil {
		return ModelCall{}, err
	}
	argv := slices.Concat(place.Tools.Pi, barePi, []string{"--thinking", request.Thinking})
	if request.Model != "" {
		argv = append(argv, "--model", request.Model)
	}
	records, theirRecords, err := os.Pipe()
	if err != nil {
		return ModelCall{}, err
	}
	defer records.Close()
	var printed procgroup.Tail
	cmd := place.Command(argv)
	// As an argument, a prompt that starts with - or @ would be a flag or a file.
	cmd.Stdin = strings.NewReader(request.Prompt)
	cmd.Stdout = theirRecords
	cmd.Stderr = &printed

	ctx, cancel := context.WithTimeoutCause(ctx, modelDeadline, fmt.Errorf("the model did not answer within %v", modelDeadline))
	defer cancel()
	pi, err := procgroup.Start(ctx, cmd)
	_ = theirRecords.Close()
	if err != nil {
		return ModelCall{}, err
	}
	answer, err := lastAnswer(records)
	if err != nil {
		_ = pi.End() // It is killed, which says nothing more.
		return ModelCall{}, err
	}
	<-pi.Exited
	switch err := pi.End(); {
	case ctx.Err() != nil:
		return ModelCall{}, context.Cause(ctx)
	case answer.StopReason == "error" || answer.StopReason == "aborted": // in JSON mode Pi still exits with 0
		return ModelCall{}, fmt.Errorf("the model failed: %s", cmp.Or(answer.ErrorMessage, answer.StopReason))
	case err != nil:
		return ModelCall{}, fmt.Errorf("could not ask Pi (%w)%s", err, printed.Quote())
	case answer.Role == "":
		return ModelCall{}, errors.New("no answer came from Pi" + printed.Quote())
	}
	var text []string
	for _, block := range answer.Content {
		if block.Type == "text" {
			text = append(text, block.Text)
		}
	}
	return ModelCall{Prompt: request.Prompt, Model: answer.Provider + "/" + answer.Model, Text: strings.Join(text, "\n")}, nil
}

// lastAnswer reads to the end, because Pi tries again after some failures.
func lastAnswer(records io.Reader) (answer piMessage, err error) {
	err = pirpc.ReadEach(records, func(record pirpc.Record) {
		var event struct{ Message piMessage }
		if record.Type == "message_end" && json.Unmarshal(record.Raw, &event) == nil && event.Message.Role == "assistant" {
			answer = event.Message
		}
	})
	return answer, err
}
