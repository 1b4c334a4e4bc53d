package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pivi/internal/pi/model"
	"pivi/internal/pi/pirpc"
	"pivi/internal/proc/procgroup"
	"pivi/trial/internal/task"
)

const (
	startTime = time.Minute
	// stopTime is how long Pi has to obey an abort, or the end of its input.
	stopTime = 10 * time.Second
)

// isolation leaves Pi the three tools, and of the user's own only the login, the models and the settings.
var isolation = []string{
	"--mode", "rpc", "--no-session", "--no-approve", "--no-extensions", "--no-mcp", "--no-skills", "--no-prompt-templates",
	"--no-themes", "--no-context-files", "--system-prompt", task.System, "--append-system-prompt", "",
	"--tools", task.Read + "," + task.Replace + "," + task.Test,
}

// pi is the trial's Pi, at work in the copy.
type pi struct {
	project string
	program *procgroup.Program
	client  *pirpc.Client
	stderr  procgroup.Tail
	events  chan pirpc.Record
	closing chan struct{}
	// open is closed after Pi has ended.
	open []interface{ Close() error }
}

func startPi(config Config, root string) (_ *pi, err error) {
	if root, err = filepath.Abs(root); err != nil {
		return nil, err
	}
	p := &pi{project: filepath.Join(root, "project"), events: make(chan pirpc.Record, 64), closing: make(chan struct{})}
	defer func() {
		if err != nil {
			p.release()
		}
	}()
	cmd, err := p.command(config, root)
	if err != nil {
		return nil, err
	}
	// Not StdoutPipe: Wait would close that with records unread.
	stdout, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writeEnd.Close()
	p.open = append(p.open, stdout)
	cmd.Dir = p.project
	cmd.Stdout = writeEnd
	cmd.Stderr = &p.stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if p.program, err = procgroup.Start(context.Background(), cmd); err != nil {
		return nil, fmt.Errorf("cannot start Pi: %w", err)
	}
	p.client = pirpc.New(stdout, stdin, func(record pirpc.Record) {
		select {
		case p.events <- record:
		case <-p.closing:
		}
	})
	go func() {
		<-p.client.Done()
		close(p.events)
	}()
	return p, nil
}

// command fills root, and returns the Pi that is to run there.
func (p *pi) command(config Config, root string) (*exec.Cmd, error) {
	tools := config.Tools
	extension, err := task.Install(tools.Cache)
	compiled := filepath.Join(tools.Cache, "jiti")
	// Pi's TypeScript loader keeps what it compiled in $TMPDIR/jiti.
	if err = errors.Join(err, os.CopyFS(p.project, config.Sample), os.MkdirAll(compiled, 0o700), os.Symlink(compiled, filepath.Join(root, "jiti"))); err != nil {
		return nil, err
	}
	var arguments, environment []string
	if config.Live {
		// Offline still calls the model. It only stops Pi's own downloads and reports.
		arguments = slices.Concat([]string{"--offline", "--extension", extension}, isolation, config.Choice)
		environment = userEnvironment()
	} else {
		scripted, err := model.Install(tools.Cache)
		socket := filepath.Join(root, "model")
		if err = errors.Join(err, p.serve(socket, config.Model)); err != nil {
			return nil, err
		}
		arguments, _ = model.Arguments(slices.Concat(isolation, []string{"--model", "scripted/one"}), []string{scripted, extension})
		environment = []string{"HOME=" + root, "PI_CODING_AGENT_DIR=" + filepath.Join(root, "agent"), model.SocketVariable + "=" + socket}
	}
	cmd := exec.Command(tools.Pi[0], slices.Concat(tools.Pi[1:], arguments)...)
	cmd.Env = slices.Concat(environment, []string{
		"PATH=" + filepath.Dir(tools.Node) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"TMPDIR=" + root, "NODE_COMPILE_CACHE=" + filepath.Join(tools.Cache, "node-compile"),
		"PI_TRIAL_NODE=" + tools.Node, config.Limits.Variable(),
	})
	return cmd, nil
}

// userEnvironment keeps a relative agent folder true for a Pi that runs elsewhere.
func userEnvironment() []string {
	if agent := os.Getenv("PI_CODING_AGENT_DIR"); agent != "" && !strings.HasPrefix(agent, "~") {
		if absolute, err := filepath.Abs(agent); err == nil {
			return append(os.Environ(), "PI_CODING_AGENT_DIR="+absolute)
		}
	}
	return os.Environ()
}

func (p *pi) serve(socket string, fallback model.Fallback) error {
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return fmt.Errorf("no socket for the scripted model; if the path is long, set TMPDIR to a shorter one: %w", err)
	}
	p.open = append(p.open, listener)
	script := model.NewScript(func() {})
	script.SetFallback(fallback)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go script.Serve(conn)
		}
	}()
	return nil
}

// modelName waits for Pi to start, and says who will answer.
func (p *pi) modelName(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	data, err := p.client.Call(ctx, "get_state", nil)
	if errors.Is(err, pirpc.ErrClosed) {
		return "", p.died()
	}
	if err != nil {
		return "", fmt.Errorf("cannot start Pi: %w", err)
	}
	var state struct {
		Model         struct{ Provider, ID string }
		ThinkingLevel string
	}
	if err := json.Unmarshal(data, &state); err != nil {
		return "", err
	}
	if state.Model.ID == "" || state.Model.Provider == "unknown" {
		return "", errors.New("your Pi has no model to use: run pi and /login first, or leave out --live")
	}
	return fmt.Sprintf("%s/%s, thinking %s", state.Model.Provider, state.Model.ID, state.ThinkingLevel), nil
}

// died describes a Pi that has ended of itself.
func (p *pi) died() error {
	status := "exit status 0"
	if err := p.wait(); err != nil {
		status = err.Error()
	}
	return fmt.Errorf("the trial's Pi ended (%s)%s", status, p.stderr.Quote())
}

// wait gives Pi time to exit, and then kills whatever is left in its group.
func (p *pi) wait() error {
	select {
	case <-p.program.Exited:
	case <-time.After(stopTime):
	}
	return p.program.End()
}

func (p *pi) close() {
	close(p.closing)
	_ = p.client.Close()
	_ = p.wait()
	p.release()
}

func (p *pi) release() {
	for _, closer := range p.open {
		_ = closer.Close()
	}
}
