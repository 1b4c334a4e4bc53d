package shim

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pivi/internal/pi/pirpc"
)

// activity is what a Pi is doing, as far as its records tell.
type activity struct {
	commands   []pirpc.Record
	dialogs    []dialog
	running    bool
	compacting bool
	// tools has the name of each running tool, by its call's id.
	tools map[string]string
	// withResult is set while extensions have a tool's result, which they may keep for as long as a tool runs.
	withResult bool
	deltas     int
}

type dialog struct {
	pirpc.Record
	opened    time.Time
	duringRun bool
}

func (a *activity) sent(record pirpc.Record) {
	switch record.Type {
	case "":
	case "extension_ui_response":
		a.dialogs = slices.DeleteFunc(a.dialogs, func(open dialog) bool { return bytes.Equal(open.ID, record.ID) })
	default:
		a.commands = append(a.commands, record)
	}
}

func (a *activity) received(record pirpc.Record) {
	switch record.Type {
	case "response":
		a.answered(record)
	case "agent_start":
		a.running = true
	case "agent_settled":
		a.running = false
		clear(a.tools)
		a.withResult = false
		// Pi drops a dialog without a word when its run is aborted. A command's dialog lives on.
		if !slices.ContainsFunc(a.commands, isSlashCommand) {
			a.dialogs = slices.DeleteFunc(a.dialogs, func(open dialog) bool { return open.duringRun })
		}
	case "compaction_start", "compaction_end":
		a.compacting = record.Type == "compaction_start"
	case "tool_execution_start":
		a.tools[record.ToolCallID] = record.ToolName
	case "tool_execution_end":
		delete(a.tools, record.ToolCallID)
	case "message_start", "message_end":
		a.withResult = record.Type == "message_start" && record.Message.Role == "toolResult"
	case "turn_start":
		a.deltas = 0
	case "message_update":
		if strings.HasSuffix(record.Update.Type, "_delta") {
			a.deltas++
		}
	case "extension_ui_request":
		if record.IsDialog() {
			a.dialogs = append(a.dialogs, dialog{record, time.Now(), a.running})
		}
	}
}

// answered prefers the command with the same id, but Pi may spell an id in another way.
func (a *activity) answered(response pirpc.Record) {
	sameType := func(command pirpc.Record) bool { return command.Type == response.Command }
	at := slices.IndexFunc(a.commands, func(command pirpc.Record) bool {
		return sameType(command) && bytes.Equal(command.ID, response.ID)
	})
	if at < 0 {
		at = slices.IndexFunc(a.commands, sameType)
	}
	if at >= 0 {
		a.commands = slices.Delete(a.commands, at, at+1)
	}
}

func isSlashCommand(command pirpc.Record) bool {
	return command.Type == "prompt" && strings.HasPrefix(command.Text(), "/")
}

func (a *activity) openDialogs() []pirpc.Record {
	var open []pirpc.Record
	for _, each := range a.dialogs {
		if each.Timeout == 0 || time.Since(each.opened) < time.Duration(each.Timeout)*time.Millisecond {
			open = append(open, each.Record)
		}
	}
	return open
}

// Rest says which pauses in a Pi's work count as rest.
type Rest struct {
	// Dialog: an extension waits for the user.
	Dialog bool
	// Tool: a tool or a shell command is running, or an extension has a tool's result.
	Tool bool
	// Held: the model holds this Pi's reply, after Deltas chunks.
	Held   bool
	Deltas int
	// Unawaited names work of an extension's that is going, and of which no record tells.
	Unawaited string
	Hosted    Hosted
	// Version must change whenever the model's replies do.
	Version int
}

// Hosted is what a host shows of a Pi's beside its records: components, and programs that have its input.
type Hosted struct {
	// Open means that there is one. The commands that have no answer are taken to wait for it.
	Open bool
	// Asks names one that takes keys, which counts as a dialog.
	Asks string
	// HoldsRun means that such a one opened during a run. A run that began later goes on behind it.
	HoldsRun bool
	// Blocked means that Pi can answer nothing until a program has ended.
	Blocked bool
}

// busy says why the Pi is not at rest. paused means that it is at rest with work left.
func (a *activity) busy(rest Rest) (paused bool, err error) {
	if open := a.openDialogs(); len(open) > 0 {
		if rest.Dialog {
			return true, nil
		}
		return false, fmt.Errorf("waits for an answer to the dialog %q", open[0].Title)
	}
	if rest.Hosted.Asks != "" && !rest.Dialog {
		return false, fmt.Errorf("waits for the user, in a %s", rest.Hosted.Asks)
	}
	if rest.Hosted.HoldsRun || rest.Hosted.Blocked {
		return true, nil
	}
	paused = rest.Held || (rest.Tool && (len(a.tools) > 0 || a.withResult))
	for _, command := range a.commands {
		behindPause := command.Type == "compact" || isSlashCommand(command) || (command.Type == "prompt" && a.compacting)
		if rest.Hosted.Open || (paused && behindPause) || (rest.Tool && command.Type == "bash") {
			continue
		}
		return false, fmt.Errorf("has not answered the command %q", command.Type)
	}
	switch {
	case rest.Held && a.running && !a.compacting && a.deltas < rest.Deltas:
		return false, errors.New("is still streaming up to the hold")
	case paused:
		return true, nil
	case len(a.tools) > 0:
		return false, fmt.Errorf("is running the tools %q", slices.Sorted(maps.Values(a.tools)))
	case a.running || a.compacting:
		return false, errors.New("is in a run")
	case rest.Unawaited != "":
		return false, fmt.Errorf("is still at work, in %s", rest.Unawaited)
	}
	return false, nil
}

// Dialogs returns the dialogs that wait for an answer.
func (c *Child) Dialogs() []pirpc.Record {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.activity.openDialogs()
}

// DialogsOfRun returns those that a run has opened. Pi does not exit while it waits for one that ignores an abort.
func (c *Child) DialogsOfRun() (dialogs []pirpc.Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, open := range c.activity.dialogs {
		if open.duringRun && c.activity.running {
			dialogs = append(dialogs, open.Record)
		}
	}
	return dialogs
}

// Unanswered returns the commands that have no response yet.
func (c *Child) Unanswered() []pirpc.Record {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.activity.commands)
}

// Busy returns nil if the Pi is at rest, or else the reason. It never blocks: when it needs Pi's
// own word it asks, and is to be called again after the next change. stamp differs between two
// calls if anything happened between them.
func (c *Child) Busy(rest Rest) (stamp int, err error) {
	gone := c.Gone()
	// Check the streams before the records: bytes that have left a stream are in the records by then.
	read := c.input.quiet()
	written := c.output.quiet() && c.errors.quiet()
	c.mu.Lock()
	defer c.mu.Unlock()
	stamp = len(c.records) + len(c.stderr) + rest.Version
	switch {
	case gone:
		return stamp + 1, nil
	case c.closing:
		return stamp, errors.New("has not exited yet")
	}
	paused, err := c.activity.busy(rest)
	switch {
	case err != nil:
		return stamp, err
	case rest.Hosted.Blocked && written:
		return stamp, nil
	case c.probe.answered != stamp || (c.probe.working && !paused):
		c.sendProbe(stamp)
		return stamp, errors.New("is starting, or not answering")
	case !read || !written:
		return stamp, errors.New("has bytes on their way")
	}
	return stamp, nil
}
