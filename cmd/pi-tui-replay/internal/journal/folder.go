package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// FolderVariable names the environment variable that moves the state folder.
const FolderVariable = "PI_TUI_REPLAY_STATE_DIR"

const privateMode = 0o700

// stateFolder returns the real path of the state folder, which it makes if need be. A journal names a module to run,
// so whoever can write to the folder, or swap it for another, can run code as the user.
func stateFolder(workingFolder string) (string, error) {
	dir, err := chosenFolder(workingFolder)
	if err != nil {
		return "", err
	}
	resolved, err := makePrivate(dir)
	if err != nil {
		return "", fmt.Errorf("cannot keep journals in %s: %w\nMend that, or set %s to another folder", dir, err, FolderVariable)
	}
	return resolved, nil
}

func chosenFolder(workingFolder string) (string, error) {
	dir, set := os.LookupEnv(FolderVariable)
	switch {
	case !set:
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("no folder for journals: %w; set %s to one", err, FolderVariable)
		}
		dir = filepath.Join(home, ".pi", "agent", "replay-sessions")
	case strings.TrimSpace(dir) == "":
		return "", fmt.Errorf("%s is blank; unset it, or set it to a folder", FolderVariable)
	}
	if filepath.IsAbs(dir) {
		return filepath.Clean(dir), nil
	}
	return filepath.Join(workingFolder, dir), nil
}

func makePrivate(dir string) (string, error) {
	parent, err := makeGuarded(filepath.Dir(dir))
	if err != nil {
		return "", err
	}
	dir = filepath.Join(parent, filepath.Base(dir))
	if err := os.Mkdir(dir, privateMode); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	info, err := os.Lstat(dir)
	switch {
	case err != nil:
		return "", err
	case info.Mode()&fs.ModeSymlink != 0:
		return "", errors.New("it is a symbolic link, and must be a real folder")
	case !info.IsDir():
		return "", errors.New("it is not a folder")
	case owner(info) != os.Geteuid():
		return "", fmt.Errorf("it belongs to another user (%d)", owner(info))
	case info.Mode().Perm() != privateMode:
		return "", fmt.Errorf("its mode is %04o, and must be 0700", info.Mode().Perm())
	}
	return dir, nil
}

// makeGuarded returns the real path of a folder in which, and above which, nobody else can rename things. It makes
// what is missing, but only below folders that have passed.
func makeGuarded(dir string) (string, error) {
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
		if _, err := makeGuarded(filepath.Dir(dir)); err != nil {
			return "", err
		}
		if err := os.MkdirAll(dir, privateMode); err != nil {
			return "", err
		}
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", err
	}
	for above := resolved; ; above = filepath.Dir(above) {
		if err := checkGuarded(above, os.Geteuid()); err != nil {
			return "", err
		}
		if above == filepath.Dir(above) {
			return resolved, nil
		}
	}
}

func checkGuarded(dir string, user int) error {
	info, err := os.Stat(dir)
	switch {
	case err != nil:
		return err
	case info.Mode().Perm()&0o022 == 0:
		return nil
	case info.Mode()&fs.ModeSticky == 0:
		return fmt.Errorf("%s above it is writable by group or others (mode %04o)", dir, info.Mode().Perm())
	case owner(info) != 0 && owner(info) != user:
		return fmt.Errorf("%s above it is writable by group or others, and belongs to another user (%d)", dir, owner(info))
	}
	return nil
}

func owner(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Uid) }
