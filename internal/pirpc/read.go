package pirpc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

const maxRecordMiB = 256

// ReadEach parses each line of output until it ends. The one error is a line past the limit, at which it stops.
func ReadEach(output io.Reader, visit func(Record)) error {
	lines := bufio.NewReaderSize(output, 64<<10)
	var pieces [][]byte
	for size := 0; ; {
		piece, err := lines.ReadSlice('\n')
		if size += len(piece); size > maxRecordMiB<<20 {
			return fmt.Errorf("a record from Pi is larger than the limit of %d MiB", maxRecordMiB)
		}
		if pieces = append(pieces, bytes.Clone(piece)); errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if size > 0 {
			visit(Parse(bytes.Join(pieces, nil)))
		}
		if err != nil {
			return nil //nolint:nilerr // A closed pipe is an end like any other.
		}
		pieces, size = nil, 0
	}
}
