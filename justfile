set positional-arguments

[private]
default:
    @just --list --unsorted

# Run the features, or those that ARGS choose, and print the coverage matrix
test-e2e *ARGS:
    @# Built first, because `go run` turns every failing exit code into 1.
    @go build -o .bin/ ./cmd/pivi-e2e
    @exec .bin/pivi-e2e run "$@"

# Run the Go and Lua tests, the scenarios among them
test *PACKAGES="./...":
    @go test -timeout 30m "$@"

# Run the quick Go and Lua tests, which need no Pi
test-unit *PACKAGES="./...":
    @# A test that looks for Pi without needs.Pi finds none, and fails.
    @PIVI_E2E_PI=/no/pi/in/unit/tests go test -short "$@"

# Run the @drive scenarios: Neovim's own TUI in a pseudo-terminal, fed raw key bytes
drive *ARGS:
    @{{ quote(just_executable()) }} test-e2e --tags @drive "$@"

# Test what the code assumes of Pi, against the real one; PIVI_E2E_PI names another Pi
test-contract *ARGS:
    @go test -count=1 ./test/contract "$@"

# Run Pi's example extensions in its terminal and in pivi, and print the share that agrees
parity:
    @go test -count=1 -timeout 30m -v ./test/parity -parity.all

# Measure speed and memory, each beside its baseline; ARGS choose subjects
bench *ARGS:
    @go run ./tools/bench "$@"

# Run all linters and type checkers, or those named; --format rewrites files instead
lint *ARGS:
    @go run ./tools/lint "$@"

# Build the binaries and the npm packages in dist/, for all platforms or those named, such as linux-x64
dist *PLATFORMS:
    @go run ./tools/dist "$@"

# Write the options' help and their type from lua/pivi/base/options.lua
options:
    @go test -count=1 ./test/spec -run Specs/options_text -spec.update

# Watch pivi fix a bug in a real Neovim, with a scripted model and no API key
demo *ARGS:
    @go run ./cmd/pivi-e2e demo "$@"
