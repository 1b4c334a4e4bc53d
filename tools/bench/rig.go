package main

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"pivi/internal/pi/model"
	"pivi/internal/pi/pirpc"
	"pivi/internal/toolchain"
)

// waitLimit bounds every wait, so that a fault ends the run.
const waitLimit = 3 * time.Minute

// rig is a folder with a scripted model. It leaves out the harness, whose relay would be measured too.
type rig struct {
	ctx      context.Context
	tools    toolchain.Tools
	root     string
	folder   string // below root, in which programs run
	script   *model.Script
	listener net.Listener
	pi       []string
}

func newRig(ctx context.Context, tools toolchain.Tools) *rig {
	r := &rig{ctx: ctx, tools: tools, root: must(os.MkdirTemp("", "pivi-bench-")), script: model.NewScript(func() {})}
	r.folder = "project"
	for _, folder := range []string{r.folder, "sessions"} {
		check(os.Mkdir(r.path(folder), 0o700))
	}
	arguments, _ := model.Arguments(nil, []string{must(model.Install(tools.Cache))})
	r.pi = slices.Concat(tools.Pi, arguments)
	r.listener = must(net.Listen("unix", r.path("model.sock")))
	go func() {
		for conn, err := r.listener.Accept(); err == nil; conn, err = r.listener.Accept() {
			go r.script.Serve(conn)
		}
	}()
	return r
}

func (r *rig) close() {
	_ = r.listener.Close()
	_ = os.RemoveAll(r.root)
}

func (r *rig) path(parts ...string) string {
	return filepath.Join(append([]string{r.root}, parts...)...)
}

func (r *rig) reply(replies ...model.Reply) {
	for _, reply := range replies {
		check(r.script.Add(reply))
	}
}

func (r *rig) command(argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.ctx, argv[0], argv[1:]...)
	cmd.Dir = r.path(r.folder)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + r.root, "TMPDIR=" + r.root, "LANG=C.UTF-8",
		"PI_CODING_AGENT_SESSION_DIR=" + r.path("sessions"), model.SocketVariable + "=" + r.path("model.sock"),
	}
	return cmd
}

// receive waits for a channel's next value.
func receive[V any](ctx context.Context, from <-chan V, what string) V {
	select {
	case value := <-from:
		return value
	case <-ctx.Done():
		panic(failure{ctx.Err()})
	case <-time.After(waitLimit):
		panic(failure{errors.New("no end to the wait for " + what)})
	}
}

// barePi is Pi with a client that does nothing but read.
type barePi struct {
	*pirpc.Client
	rig     *rig
	cmd     *exec.Cmd
	spawned time.Time
	settled chan time.Time
}

func (r *rig) barePi(onEvent func(pirpc.Record)) *barePi {
	p := &barePi{rig: r, cmd: r.command(slices.Concat(r.pi, []string{"--mode", "rpc"})...)}
	p.settled = make(chan time.Time, 1)
	p.Client = pirpc.New(must(p.cmd.StdoutPipe()), must(p.cmd.StdinPipe()), func(record pirpc.Record) {
		if record.Type == "agent_settled" {
			p.settled <- time.Now()
		} else if onEvent != nil {
			onEvent(record)
		}
	})
	p.spawned = time.Now()
	check(p.cmd.Start())
	return p
}

// answer returns the milliseconds from the spawn to the end of a prompt's run.
func (p *barePi) answer() float64 {
	must(p.Call(p.rig.ctx, "prompt", pirpc.Fields{"message": "Go"}))
	return ms(receive(p.rig.ctx, p.settled, "Pi's answer").Sub(p.spawned))
}

func (p *barePi) stop() {
	check(p.Close())
	<-p.Done()
	check(p.cmd.Wait())
}

// firstResponse returns the milliseconds from a spawn to the last byte of a command's response, which is not parsed.
func (r *rig) firstResponse(command string, arguments ...string) float64 {
	cmd := r.command(slices.Concat(r.pi, []string{"--mode", "rpc"}, arguments)...)
	stdin := must(cmd.StdinPipe())
	stdout := must(cmd.StdoutPipe())
	spawned := time.Now()
	check(cmd.Start())
	must(stdin.Write([]byte(`{"type":"` + command + `"}` + "\n")))
	for buffer := make([]byte, 1<<20); ; {
		if count := must(stdout.Read(buffer)); buffer[count-1] == '\n' {
			break
		}
	}
	took := time.Since(spawned)
	check(errors.Join(stdin.Close(), cmd.Wait()))
	return ms(took)
}
