package cli_test

import (
	"io/fs"
	"os"
	"path/filepath"

	"pivi/cmd/pi-tui-replay/internal/journal"
)

func (s journalShell) stateIn(dir string) journalShell {
	return s.with(journal.FolderVariable + "=" + dir)
}

func (s journalShell) folder(name string, mode fs.FileMode) string {
	dir := filepath.Join(s.dir, name)
	s.must(os.Mkdir(dir, 0o700))
	s.must(os.Chmod(dir, mode))
	return dir
}

func (s journalShell) hasMode(path string, want fs.FileMode) {
	s.Helper()
	info, err := os.Stat(path)
	s.must(err)
	if info.Mode().Perm() != want {
		s.Errorf("%s has mode %v, not %v", path, info.Mode().Perm(), want)
	}
}

func journalStateFolder(s journalShell) {
	s.folder("sticky", fs.ModeSticky|0o777)
	s.must(os.Symlink(s.folder("real", 0o755), filepath.Join(s.dir, "link")))
	for want, shell := range map[string]journalShell{
		filepath.Join(s.home, ".pi/agent/replay-sessions"): s,
		filepath.Join(s.home, "absolute"):                  s.stateIn(filepath.Join(s.home, "absolute")),
		filepath.Join(s.dir, "not/yet"):                    s.stateIn("not/yet"),
		filepath.Join(s.dir, "sticky/state"):               s.stateIn("sticky/state"),
		filepath.Join(s.dir, "real/state"):                 s.stateIn("link/state"),
	} {
		shell.begin("key", "down").prints("")
		path := shell.status("state file")
		if filepath.Dir(path) != want {
			s.Errorf("the journal is %s, not in %s", path, want)
		}
		s.hasMode(want, 0o700)
		s.hasMode(path, 0o600)
	}
}

func journalUnsafeFolders(s journalShell) {
	loose := s.folder("loose", 0o750)
	group := s.folder("group", 0o770)
	others := s.folder("others", 0o707)
	s.must(os.Symlink(s.folder("others/private", 0o700), filepath.Join(s.dir, "into-others")))
	s.must(os.Symlink(s.folder("private", 0o700), filepath.Join(s.dir, "link")))
	s.must(os.WriteFile(filepath.Join(s.dir, "file"), nil, 0o700))
	for dir, want := range map[string]string{
		"": "is blank", "\t": "is blank", "loose": "mode is 0750", "link": "symbolic link", "link/": "symbolic link",
		"file": "not a folder", "file/\x1b[2J": "not a directory",
		"group/new/state": group + " above it is writable", "others/private": others + " above it is writable",
		"into-others/state": others + " above it is writable",
	} {
		for _, command := range []string{"start", "show", "status", "reset"} {
			s.stateIn(dir).begin(command).fails(want)
		}
	}
	s.hasMode(loose, 0o750)
	for _, dir := range []string{loose, group, filepath.Join(s.dir, "private"), filepath.Join(others, "private")} {
		if entries, _ := os.ReadDir(dir); len(entries) > 0 {
			s.Errorf("%s was refused, yet holds %v", dir, entries)
		}
	}
}

func journalForeignFolders(s journalShell) {
	if os.Geteuid() != 0 {
		// Only root can give a folder away, so one of root's own is the foreign one.
		s.stateIn("/usr").begin("start").fails("belongs to another user")
		return
	}
	const stranger = 12345
	s.must(os.Chown(s.folder("theirs", 0o700), stranger, -1))
	s.must(os.Chown(s.folder("sticky", fs.ModeSticky|0o777), stranger, -1))
	for _, dir := range []string{"theirs", "sticky/state"} {
		s.stateIn(dir).begin("start").fails("belongs to another user")
	}
}
