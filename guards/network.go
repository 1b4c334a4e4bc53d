package guards

import (
	"context"
	"errors"
	"io"
	"net"
	"os"

	"pivi/harness"
	"pivi/harness/network"
)

// reach finds attempts to reach a server that is not the scenario's, and what did not fit a stand-in service.
type reach struct{}

func (reach) Kind() string { return "network" }

func (reach) Check(findings *harness.Findings) []Violation { return ofFaults(findings.Network) }

// Inject has a Node of the sandbox call a loopback server that is started here, outside it.
func (reach) Inject(ctx context.Context, world *harness.World) error {
	if world.Config().UserConfig {
		return leaveAnAnswerUnused(world)
	}
	outsider, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer outsider.Close()
	box := world.Sandbox()
	url := "http://" + outsider.Addr().String() + "/injected"
	node, err := box.Programs.Start([]string{box.Join("bin", "node"), "-e", "fetch(process.argv[1]).catch(() => {})", url}, os.DevNull)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, max(world.Config().Timeout, harness.DefaultTimeout))
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = node.Stdout.Close() })()
	_, err = io.Copy(io.Discard, node.Stdout)
	return err
}

// leaveAnAnswerUnused is the fault that remains where nothing is stopped.
func leaveAnAnswerUnused(world *harness.World) error {
	origin, badOrigin := network.ParseOrigin("http://injected.localhost")
	answer, badAnswer := network.ParseAnswer("GET /injected", "Nobody asks for this.")
	return errors.Join(badOrigin, badAnswer, world.Network().StandIn(origin, answer))
}
