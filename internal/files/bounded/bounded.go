// Package bounded reads files and lines up to a limit.
package bounded

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// ReadFile is os.ReadFile for a file of at most so many MiB. A pipe or a device is read no further than that.
func ReadFile(path string, mebibytes int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	limit := mebibytes << 20
	tooLarge := fmt.Errorf("%s is larger than the limit of %d MiB", path, mebibytes)
	if info.Size() > limit {
		return nil, tooLarge
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if size, err := content.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
		return nil, err
	} else if size > limit {
		return nil, tooLarge
	}
	return content.Bytes(), nil
}
