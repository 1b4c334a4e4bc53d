package replay

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"pivi/internal/files/bounded"
	"pivi/internal/pi/replayenv"
	"pivi/internal/proc/procgroup"
	"pivi/internal/toolchain"
	"pivi/npm"
)

//go:embed host.mts
var hostSource []byte

// sameTerminal keeps frames from depending on the terminal that the replay was started in.
var sameTerminal = []string{"FORCE_COLOR=3", "PI_TRUE_COLOR=1", "PI_HYPERLINKS=0", "PI_IMAGE_PROTOCOL=none"}

// Module returns the [Factory] of a TypeScript or JavaScript module, whose default export takes a host
// and returns a component. Each component runs in a Node process of its own, until it is closed.
// The module's code runs with your rights, so it must be trusted.
func Module(path string) Factory {
	return func(ctx context.Context, host Host) (Component, error) {
		component, err := loadModule(ctx, path, host)
		if err != nil {
			return nil, cleanedError{fmt.Errorf("module %s: %w", path, err)}
		}
		return component, nil
	}
}

// nodeComponent is this side of host.mts.
type nodeComponent struct {
	host              Host
	node              *procgroup.Program
	requests, replies *os.File
	lines             *bufio.Reader
	printed           procgroup.Tail
}

func loadModule(ctx context.Context, path string, host Host) (*nodeComponent, error) {
	file, err := findModule(path)
	if err != nil {
		return nil, err
	}
	place, err := replayenv.From(ctx)
	if err != nil {
		return nil, err
	}
	scripts, err := toolchain.StoreAll(place.Tools.Cache, "replay", map[string][]byte{
		"host.mts": bytes.ReplaceAll(hostSource, []byte("../npm/src/replay/"), []byte("./")), "player.mts": npm.Player,
	})
	if err != nil {
		return nil, err
	}
	first := step{Width: defaultColumns, Rows: defaultRows}
	if r, ok := host.(*recorder); ok {
		first = r.steps[0]
	}
	setup, err := json.Marshal(map[string]any{
		"module": file, "piPackage": place.Tools.PiPackage, "compiled": filepath.Join(place.Tools.Cache, "jiti"),
		"stage": stageOf(first),
	})
	if err != nil {
		return nil, err
	}
	c := &nodeComponent{host: host}
	if err := c.start(ctx, place, []string{place.Tools.Node, "--disable-warning=ExperimentalWarning", filepath.Join(scripts, "host.mts"), string(setup)}); err != nil {
		return nil, err
	}
	if _, err := c.receive("loading it", loadDeadline); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// stageOf is what the Player of player.mts starts with.
func stageOf(first step) map[string]any {
	return map[string]any{"columns": first.Width, "rows": first.Rows, "maxFrameBytes": maxFrameBytes, "tooLarge": errFrameTooLarge.Error()}
}

func findModule(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", errors.New("there is no such file")
	case err != nil:
		return "", errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a file: name the .ts or .js file itself")
	}
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func (c *nodeComponent) start(ctx context.Context, place replayenv.Place, argv []string) error {
	theirRequests, requests, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirRequests.Close()
	replies, theirReplies, err := os.Pipe()
	if err != nil {
		return errors.Join(err, requests.Close())
	}
	defer theirReplies.Close()
	cmd := place.Command(argv, sameTerminal...)
	cmd.Stdout = &c.printed
	cmd.Stderr = &c.printed
	cmd.ExtraFiles = []*os.File{theirRequests, theirReplies}
	if c.node, err = procgroup.Start(ctx, cmd); err != nil {
		return errors.Join(err, requests.Close(), replies.Close())
	}
	c.requests = requests
	c.replies = replies
	c.lines = bufio.NewReaderSize(replies, 64<<10)
	return nil
}

// Close ends Node, with whatever the module started.
func (c *nodeComponent) Close() error {
	_ = c.node.End() // it says that Node was killed
	_ = c.requests.Close()
	_ = c.replies.Close()
	return nil
}

func (c *nodeComponent) Render(width int) ([]string, error) { return c.playOne(step{Width: width}) }

func (c *nodeComponent) HandleInput(data string) error {
	_, err := c.playOne(step{Input: data})
	return err
}

func (c *nodeComponent) HandleModelResult(response ModelCall) error {
	_, err := c.playOne(step{Response: &response})
	return err
}

func (c *nodeComponent) playOne(only step) (lines []string, err error) {
	err = c.play(context.Background(), []step{only}, func(drawn []string) error {
		lines = drawn
		return nil
	})
	return lines, err
}

// play needs no context: the factory's kills Node, which ends any wait here.
func (c *nodeComponent) play(_ context.Context, steps []step, drawn func([]string) error) error {
	// If Node cannot take the steps, the first reply says why.
	_ = c.requests.SetWriteDeadline(time.Now().Add(stepDeadline))
	_ = json.NewEncoder(c.requests).Encode(steps)
	for _, next := range steps {
		lines, err := c.receive(next.suspects(), stepDeadline+time.Duration(next.WaitMS)*time.Millisecond)
		if err != nil {
			return err
		}
		if err := drawn(lines); err != nil {
			return err
		}
	}
	return nil
}

// suspects names the code that runs in a step.
func (s step) suspects() string {
	switch {
	case s.Input != "":
		return "handleInput or render"
	case s.Response != nil:
		return "handleModelResult or render"
	case s.WaitMS != 0:
		return "a timer or render"
	}
	return "render"
}

func (c *nodeComponent) receive(running string, deadline time.Duration) ([]string, error) {
	if err := c.replies.SetReadDeadline(time.Now().Add(deadline)); err != nil {
		return nil, err
	}
	const longestEscape = len(`\u001b`)
	line, err := bounded.ReadLine(c.lines, (longestEscape+1)*maxFrameBytes)
	if err != nil {
		return nil, c.explainSilence(err, running, deadline)
	}
	var reply struct {
		Lines   []string
		Renders int
		Error   string
	}
	if json.Unmarshal(line, &reply) != nil {
		return nil, errors.New("the module wrote to descriptor 4, which the replay uses")
	}
	if reply.Error != "" {
		return nil, errors.New(reply.Error)
	}
	for range reply.Renders {
		c.host.RequestRender()
	}
	return reply.Lines, nil
}

func (c *nodeComponent) explainSilence(err error, running string, deadline time.Duration) error {
	if errors.Is(err, io.EOF) {
		// Node has closed its end, so it is on its way out, with a status that a kill would hide.
		select {
		case <-c.node.Exited:
		case <-time.After(stepDeadline):
		}
	}
	status := cmp.Or(c.node.End(), errors.New("exit status 0"))
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return errFrameTooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Errorf("%s did not finish within %v%s", running, deadline, c.printed.Quote())
	}
	return fmt.Errorf("%s ended the Node process (%w)%s", running, status, c.printed.Quote())
}
