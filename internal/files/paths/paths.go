// Package paths resolves file paths.
package paths

import "path/filepath"

// Real makes a path absolute, and follows its links. The file must exist.
func Real(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}
