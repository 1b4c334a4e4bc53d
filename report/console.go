package report

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

const (
	redrawInterval = 100 * time.Millisecond
	eraseLine      = "\r" + ansi.EraseEntireLine
)

// Console prints a run as it goes: a line as each scenario ends and, on a terminal, a last line that
// shows what is running. Its methods may be called from any goroutine.
type Console struct {
	out io.Writer
	// terminal is nil in a log.
	terminal *os.File
	colour   bool

	mu                  sync.Mutex
	started             time.Time
	total, done, failed int
	running             []Scenario
}

// NewConsole uses colour on a terminal, unless NO_COLOR is set.
func NewConsole(out io.Writer) *Console {
	console := &Console{out: out}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		console.terminal = file
		console.colour = os.Getenv("NO_COLOR") == ""
	}
	return console
}

// Begin starts the progress of total scenarios, and returns the function that ends it.
func (c *Console) Begin(total int) (end func()) {
	c.total = total
	c.started = time.Now()
	if c.terminal == nil {
		return func() {}
	}
	ticker := time.NewTicker(redrawInterval)
	ended := make(chan struct{})
	var redraws sync.WaitGroup
	redraws.Go(func() {
		for {
			select {
			case <-ticker.C:
				c.update(func() string { return "" })
			case <-ended:
				return
			}
		}
	})
	return func() {
		ticker.Stop()
		close(ended)
		redraws.Wait()
		_, _ = fmt.Fprint(c.out, eraseLine)
	}
}

// Started notes that a scenario is running.
func (c *Console) Started(scenario Scenario) {
	c.update(func() string {
		c.running = append(c.running, scenario)
		return ""
	})
}

// Finished prints how a scenario ended.
func (c *Console) Finished(scenario Scenario, violations []Violation) {
	c.update(func() string {
		c.running = slices.DeleteFunc(c.running, func(other Scenario) bool { return other.attempt() == scenario.attempt() })
		c.done++
		if scenario.Status == Fail || len(violations) > 0 {
			c.failed++
		}
		return progressLine(c.done, c.total, scenario, violations) + "\n" + scenario.cause()
	})
}

// Print ends a run's output with its failures, violations, matrix and summary. A terminal is also
// told where to look further into a failure, given the folder of the reports.
func (c *Console) Print(result *Result, dir string) { c.conclude(result, dir, result.terminal()) }

func (c *Console) conclude(result *Result, dir, text string) {
	text = "\n" + c.paint(text)
	if c.terminal != nil && result.Verdict != Pass {
		text += "Each scenario's trace is in " + Printable(filepath.Join(dir, pageFile)) + "\n"
	}
	_, _ = fmt.Fprint(c.out, text)
}

// update makes a change, prints the lines that it returns, and draws the live line below them.
func (c *Console) update(change func() string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	text := c.paint(change())
	if c.terminal != nil {
		text = eraseLine + text + c.liveLine()
	}
	_, _ = fmt.Fprint(c.out, text)
}

func (c *Console) liveLine() string {
	line := fmt.Sprintf("%d/%d done, %d failed, %s", c.done, c.total, c.failed, seconds(time.Since(c.started).Milliseconds()))
	var names []string
	for _, scenario := range c.running {
		names = append(names, oneLine(scenario.Name))
	}
	if len(names) > 0 {
		line += ", running: " + strings.Join(names, " | ")
	}
	// A line that wraps could not be erased.
	columns, _, err := term.GetSize(int(c.terminal.Fd()))
	if err != nil || columns < 2 {
		columns = 80
	}
	return ansi.Truncate(line, columns-1, "…")
}

// Text from a scenario is indented or follows these words, so it is never taken for one.
var colours = []struct {
	words *regexp.Regexp
	code  string
}{
	{regexp.MustCompile(`(?m)^(\[[ \d/]+\] )?(pass|PASS)\b`), "\x1b[32m"},
	{regexp.MustCompile(`(?m)^(\[[ \d/]+\] )?(FAILED|FAIL|FINDING|VIOLATION)\b`), "\x1b[1;31m"},
}

func (c *Console) paint(text string) string {
	if !c.colour {
		return text
	}
	for _, colour := range colours {
		text = colour.words.ReplaceAllString(text, "${1}"+colour.code+"${2}"+ansi.ResetStyle)
	}
	return text
}
