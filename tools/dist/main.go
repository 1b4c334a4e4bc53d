// Command dist builds the binaries and the npm packages in dist/. It publishes nothing.
//
//	go run ./tools/dist [PLATFORM...]
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"pivi/internal/toolchain"
	"pivi/tools/dist/pack"
)

func main() {
	command := &cobra.Command{
		Use:          "dist [PLATFORM...]",
		Long:         "Replaces dist/ with the binaries and the npm packages, for the named platforms or all of them.",
		Args:         cobra.OnlyValidArgs,
		SilenceUsage: true,
		RunE: func(command *cobra.Command, names []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt)
			defer stop()
			return build(ctx, slices.DeleteFunc(slices.Clone(pack.Platforms), func(platform pack.Platform) bool {
				return len(names) > 0 && !slices.Contains(names, platform.String())
			}))
		},
	}
	for _, platform := range pack.Platforms {
		command.ValidArgs = append(command.ValidArgs, platform.String())
	}
	command.Long += fmt.Sprint(" ", command.ValidArgs)
	if command.Execute() != nil {
		os.Exit(1)
	}
}

func build(ctx context.Context, platforms []pack.Platform) error {
	if _, err := os.Stat("npm/npm.go"); err != nil {
		return errors.New("run this from the repository's root")
	}
	tools, err := toolchain.ResolvePi(ctx, toolchain.Options{Progress: os.Stderr})
	if err != nil {
		return err
	}
	out, err := filepath.Abs("dist")
	if err != nil {
		return err
	}
	// Otherwise dist/*.tgz would take in an older version too.
	if err := os.RemoveAll(out); err != nil {
		return err
	}
	builder := pack.Builder{Root: ".", Out: out, Tools: tools}
	if err := announce(builder.Main(ctx)); err != nil {
		return err
	}
	for _, platform := range platforms {
		if err := announce(builder.Binaries(ctx, platform, pack.GoBuild("-trimpath"))); err != nil {
			return err
		}
	}
	return nil
}

func announce(tarball string, err error) error {
	if err == nil {
		fmt.Println(filepath.Join("dist", filepath.Base(tarball)))
	}
	return err
}
