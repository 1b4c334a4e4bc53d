// Package artifact makes numbered folders that appear whole or not at all.
package artifact

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/gofrs/flock"
)

// DefaultRoot is where folders go when no root is named.
const DefaultRoot = "outputs"

const (
	// A longer number is a date or a time.
	maxNumber = 9_999_999

	// The lock is held for a listing and a rename, so only a stopped process keeps it for long.
	lockTimeout      = 30 * time.Second
	lockPollInterval = 2 * time.Millisecond
)

var numbered = regexp.MustCompile(`^replay-([0-9]{4,7})$`)

// Stage makes a hidden folder in root, and root too if need be. The caller removes it unless it is published.
func Stage(root string) (dir string, err error) {
	// Not os.MkdirTemp: the folder is to have the mode of any other that the user makes.
	dir = filepath.Join(root, ".replay-"+rand.Text()+".tmp")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", fmt.Errorf("cannot save in %s: %w; choose a folder that you can write to", root, err)
	}
	return dir, nil
}

// Publish renames a finished folder to the next replay-NNNN of root, and returns that path.
func Publish(root, finished string) (dir string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	// Locking the folder itself leaves no file among the user's.
	lock := flock.New(root, flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, lockPollInterval); err != nil {
		return "", fmt.Errorf("cannot lock %s: %w", root, err)
	}
	defer lock.Close()
	entries, err := os.ReadDir(root)
	if err != nil {
		return "", err
	}
	highest := 0
	for _, entry := range entries {
		if match := numbered.FindStringSubmatch(entry.Name()); match != nil {
			number, _ := strconv.Atoi(match[1]) // The pattern lets only numbers through.
			highest = max(highest, number)
		}
	}
	if highest == maxNumber {
		return "", fmt.Errorf("%s holds replay-%d, the highest number there is; move that away or save elsewhere", root, highest)
	}
	dir = filepath.Join(root, fmt.Sprintf("replay-%04d", highest+1))
	if err := os.Rename(finished, dir); err != nil {
		return "", err
	}
	return dir, nil
}
