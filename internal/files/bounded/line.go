package bounded

import (
	"bufio"
	"bytes"
	"errors"
)

// ReadLine is [bufio.Reader.ReadBytes] for a line of at most limit bytes. Past that, it returns [bufio.ErrTooLong].
// A [bufio.Scanner] searches a long line anew after every read of a pipe, which takes quadratic time.
func ReadLine(from *bufio.Reader, limit int) ([]byte, error) {
	var pieces [][]byte
	for size := 0; ; {
		piece, err := from.ReadSlice('\n')
		if size += len(piece); size > limit {
			return nil, bufio.ErrTooLong
		}
		if pieces = append(pieces, bytes.Clone(piece)); !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.Join(pieces, nil), err
		}
	}
}
