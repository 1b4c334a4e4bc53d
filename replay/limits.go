package replay

import (
	"fmt"
	"time"
)

// docs/replay.md states each of these.
const (
	defaultColumns  = 50
	defaultRows     = 35
	defaultWaitMS   = 100
	defaultThinking = "low"

	maxSize           = 1000
	maxActions        = 10_000
	maxWaitMS         = 60_000
	maxFrameLines     = 100_000
	maxFrameBytes     = 8 << 20
	maxRecordingBytes = 256 << 20

	modelDeadline = 5 * time.Minute
)

// Variables, so that a test need not sit them out.
var (
	loadDeadline = 30 * time.Second
	stepDeadline = 10 * time.Second
)

func checkSize(name string, size int) error {
	if size < 1 || size > maxSize {
		return fmt.Errorf("%s must be from 1 to %d, not %d", name, maxSize, size)
	}
	return nil
}

func checkActionCount(count int) error {
	if count > maxActions {
		return fmt.Errorf("there are %d actions, and the limit is %d", count, maxActions)
	}
	return nil
}

// checkOptionalSize lets zero, which stands for a size that was not given, pass.
func checkOptionalSize(columns, rows int) error {
	if columns != 0 {
		if err := checkSize("columns", columns); err != nil {
			return err
		}
	}
	if rows != 0 {
		return checkSize("rows", rows)
	}
	return nil
}
