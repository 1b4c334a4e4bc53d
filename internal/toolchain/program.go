package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// probeTimeout bounds a question such as --version, so that a wrong binary cannot hang a run.
const probeTimeout = 30 * time.Second

const errorTailLines = 15

// program describes a tool that comes from PATH or from conda-forge.
type program struct {
	title    string
	command  string
	banner   *regexp.Regexp // captures the version in the output of --version
	minimum  string
	pinned   CondaPackage
	formula  string // its name in Homebrew
	download string
}

var (
	neovim = program{
		title: "Neovim", command: "nvim", banner: regexp.MustCompile(`^NVIM v(\d+\.\d+\.\d+)`), minimum: "0.11",
		pinned:  CondaPackage{Name: "nvim", Version: "0.12.2", Command: "nvim"},
		formula: "neovim", download: "https://neovim.io",
	}
	nodeJS = program{
		title: "Node", command: "node", banner: regexp.MustCompile(`^v(\d+\.\d+\.\d+)`), minimum: "22.19",
		pinned:  CondaPackage{Name: "nodejs", Version: "24.16.0", Command: "node"},
		formula: "node", download: "https://nodejs.org",
	}
	ripgrep = program{
		title: "ripgrep", command: "rg", banner: regexp.MustCompile(`^ripgrep (\d+\.\d+\.\d+)`), minimum: "13",
		pinned:  CondaPackage{Name: "ripgrep", Version: "15.2.0", Command: "rg"},
		formula: "ripgrep", download: "https://github.com/BurntSushi/ripgrep",
	}
)

// binary is a program that was seen to run.
type binary struct{ path, version string }

func (p program) resolve(ctx context.Context, cache *Cache) (binary, error) {
	found, pathErr := p.find(ctx, p.command)
	if pathErr == nil {
		return found, nil
	}
	path, err := cache.Conda(ctx, p.pinned)
	if err != nil {
		return binary{}, fmt.Errorf("no usable %s: %w, and %w\nTo go on, %s", p.title, pathErr, err, p.advice())
	}
	return binary{path, p.pinned.Version}, nil
}

// resolveIf is resolve for a program that a run may do without. Then it has no path.
func (p program) resolveIf(ctx context.Context, cache *Cache, need Need) (binary, error) {
	if _, noConda := findConda(); need == Required || need == Useful && noConda == nil {
		return p.resolve(ctx, cache)
	}
	found, _ := p.resolve(ctx, cache.looking())
	return found, nil
}

// find checks that name, a path or a command on PATH, is this program and is new enough.
func (p program) find(ctx context.Context, name string) (binary, error) {
	path, err := locate(name)
	if err != nil {
		return binary{}, err
	}
	output, err := probe(ctx, nil, path, "--version")
	if err != nil {
		return binary{}, err
	}
	match := p.banner.FindStringSubmatch(output)
	if match == nil {
		return binary{}, fmt.Errorf("%s is not %s: --version printed %.60q", path, p.title, output)
	}
	if older(match[1], p.minimum) {
		return binary{}, fmt.Errorf("%s is version %s, which is too old", path, match[1])
	}
	return binary{path, match[1]}, nil
}

func (p program) advice() string {
	return fmt.Sprintf("install %s %s or newer with `brew install %s` or from %s", p.title, p.minimum, p.formula, p.download)
}

// RipgrepAdvice says how to get the program of Pi's grep tool.
func RipgrepAdvice() string { return ripgrep.advice() }

// locate turns a path or a command on PATH into the absolute path of an executable.
func locate(name string) (string, error) {
	path, err := exec.LookPath(name)
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%s is not on PATH", name)
	}
	if err != nil {
		return "", errors.Unwrap(err)
	}
	return filepath.Abs(path)
}

// probe runs a short command with extra environment variables, and returns what it printed.
func probe(ctx context.Context, env []string, argv ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = slices.Concat(os.Environ(), []string{"NVIM_LOG_FILE=" + os.DevNull}, env)
	cmd.WaitDelay = time.Second
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", failure("`"+strings.Join(argv, " ")+"`", err, stderr.String())
	}
	return strings.TrimSpace(string(output)), nil
}

// failure describes a command that failed, with the end of what it printed.
func failure(command string, err error, output string) error {
	if output = strings.TrimSpace(output); output == "" {
		return fmt.Errorf("%s failed (%w)", command, err)
	}
	lines := strings.Split(output, "\n")
	tail := lines[max(0, len(lines)-errorTailLines):]
	return fmt.Errorf("%s failed (%w):\n    %s", command, err, strings.Join(tail, "\n    "))
}

// realNode looks through a version manager's shim, which would stop working under a sandbox's HOME.
// Asking costs a start of Node, and the cache's own is no shim.
func realNode(ctx context.Context, cache *Cache, node string) (string, error) {
	if cache.holds(node) {
		return filepath.EvalSymlinks(node)
	}
	return probe(ctx, nil, node, "--print", "process.execPath")
}

// older compares two dotted version numbers.
func older(version, than string) bool { return compareVersions(version, than) < 0 }

func compareVersions(version, than string) int {
	numbers := func(dotted string) (parts []int) {
		release, _, _ := strings.Cut(dotted, "-")
		for part := range strings.SplitSeq(release, ".") {
			number, _ := strconv.Atoi(part) // callers pass digits only
			parts = append(parts, number)
		}
		return parts
	}
	return slices.Compare(numbers(version), numbers(than))
}

// pathWith returns a PATH setting under which binary's folder comes first.
func pathWith(binary string) string {
	return "PATH=" + filepath.Dir(binary) + string(os.PathListSeparator) + os.Getenv("PATH")
}
