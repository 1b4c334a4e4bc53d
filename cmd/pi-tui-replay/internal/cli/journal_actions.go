package cli

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"pivi/replay"
)

// actionOf reads an action as an actions file would, so that both refuse the same things in the same words, and so
// that what is replayed now is what the journal gives back later.
func actionOf(fields map[string]any) (action replay.Action, err error) {
	encoded, err := json.Marshal(fields)
	if err == nil {
		err = json.Unmarshal(encoded, &action)
	}
	return action, err
}

func keyAction(args []string) (replay.Action, error) {
	return actionOf(map[string]any{"type": "key", "key": args[0]})
}

func sendAction(args []string) (replay.Action, error) {
	return actionOf(map[string]any{"type": "text", "text": strings.Join(args, " ")})
}

func inputAction(args []string) (replay.Action, error) {
	var data string
	if err := json.Unmarshal([]byte(args[0]), &data); err != nil {
		return replay.Action{}, fmt.Errorf(`input takes a JSON string with its quotes, such as '"\u001b[A"': %w`, err)
	}
	return actionOf(map[string]any{"type": "input", "data": data})
}

// numbersAction parses an action whose arguments are the named numbers, in order.
func numbersAction(kind string, names ...string) func([]string) (replay.Action, error) {
	return func(args []string) (replay.Action, error) {
		fields := map[string]any{"type": kind}
		for i, arg := range args {
			number, err := strconv.Atoi(arg)
			if err != nil {
				return replay.Action{}, fmt.Errorf("%s must be a whole number within its limit, not %.40q", names[i], arg)
			}
			fields[names[i]] = number
		}
		return actionOf(fields)
	}
}
