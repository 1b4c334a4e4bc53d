package check

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Manifest is what a package.json says of its extensions.
type Manifest struct {
	Pi           struct{ Extensions []string }
	Dependencies map[string]string
}

// ReadManifest gives an empty one for a folder that has no package.json.
func ReadManifest(folder string) (read Manifest, err error) {
	path := filepath.Join(folder, "package.json")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return read, nil
	} else if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &read)
	}
	if wrong := new(json.UnmarshalTypeError); errors.As(err, &wrong) {
		err = errors.New(`it must be an object, with a list of paths in "pi": {"extensions": […]}, and versions in "dependencies"`)
	}
	if err != nil {
		return read, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return read, nil
}
