package pirpc

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"pivi/internal/files/bounded"
)

const maxRecordMiB = 256

// ReadEach parses each line of output until it ends. The one error is a line past the limit, at which it stops.
func ReadEach(output io.Reader, visit func(Record)) error {
	lines := bufio.NewReaderSize(output, 64<<10)
	for {
		line, err := bounded.ReadLine(lines, maxRecordMiB<<20)
		if errors.Is(err, bufio.ErrTooLong) {
			return fmt.Errorf("a record from Pi is larger than the limit of %d MiB", maxRecordMiB)
		}
		if len(line) > 0 {
			visit(Parse(line))
		}
		if err != nil {
			return nil //nolint:nilerr // A closed pipe is an end like any other.
		}
	}
}
