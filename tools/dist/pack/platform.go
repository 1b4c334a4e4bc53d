package pack

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

// Platform is a system and a processor, as Node names them.
type Platform struct{ OS, CPU string }

// Platforms each have a package.
var Platforms = []Platform{{"linux", "x64"}, {"linux", "arm64"}, {"darwin", "x64"}, {"darwin", "arm64"}}

// Here is the platform that this program runs on.
var Here = Platform{runtime.GOOS, strings.Replace(runtime.GOARCH, "amd64", "x64", 1)}

func (p Platform) String() string { return p.OS + "-" + p.CPU }

func (p Platform) packageName() string { return mainName + "-" + p.String() }

// Compiler puts the programs of the repository at root, built for a platform, into the folder dir.
type Compiler func(ctx context.Context, root string, platform Platform, dir string) error

// GoBuild builds static programs, with no symbols.
func GoBuild(flags ...string) Compiler {
	return func(ctx context.Context, root string, platform Platform, dir string) error {
		build := exec.CommandContext(ctx, "go", slices.Concat(
			[]string{"build", "-race=false", "-buildvcs=false", "-ldflags=-s -w", "-o", dir + "/"}, flags,
			[]string{"./cmd/pivi-e2e", "./cmd/pi-tui-replay"})...)
		build.Dir = root
		build.Env = append(build.Environ(), "CGO_ENABLED=0", "GOOS="+platform.OS, "GOARCH="+strings.Replace(platform.CPU, "x64", "amd64", 1))
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building for %s: %w\n%s", platform, err, output)
		}
		return nil
	}
}
