package replay_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"pivi/replay"
)

const writerRoot = "REPLAY_TEST_WRITER_ROOT"

// bundleWriter is a process that saves a bundle of the text on its input, as soon as that is closed.
type bundleWriter struct {
	*exec.Cmd
	input io.WriteCloser
}

// newBundleWriter runs the calling test again, which must begin with serveAsBundleWriter.
func newBundleWriter(t *testing.T, root, text string) bundleWriter {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), writerRoot+"="+root)
	cmd.Stderr = os.Stderr
	input, _ := cmd.StdinPipe()
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	if _, err := io.WriteString(input, text); err != nil {
		t.Fatal(err)
	}
	return bundleWriter{cmd, input}
}

func serveAsBundleWriter() (served bool) {
	root := os.Getenv(writerRoot)
	if root == "" {
		return false
	}
	fmt.Println("ready")
	text, _ := io.ReadAll(os.Stdin)
	if _, err := replay.SaveBundle(root, replay.Recording{Frames: []replay.Frame{replay.TextFrame(string(text))}}); err != nil {
		panic(err)
	}
	return true
}

func TestTwentyWritersGetTwentyWholeFolders(t *testing.T) {
	if serveAsBundleWriter() {
		return
	}
	root := filepath.Join(t.TempDir(), "not", "yet")
	var writers []bundleWriter
	for i := range 20 {
		writers = append(writers, newBundleWriter(t, root, fmt.Sprintf("writer %02d", i)))
	}
	for _, writer := range writers {
		writer.input.Close()
	}
	for _, writer := range writers {
		if err := writer.Wait(); err != nil {
			t.Error(err)
		}
	}
	authors := map[string]bool{}
	for i := range 20 {
		files := savedFiles(t, filepath.Join(root, fmt.Sprintf("replay-%04d", i+1)))
		author := strings.TrimSpace(files["final.txt"])
		authors[author] = true
		if len(files) != 6 || !strings.Contains(files["replay.ans"], author) || !strings.Contains(files["final.svg"], author) {
			t.Errorf("folder %d is not whole: %q", i+1, files)
		}
	}
	if entries, _ := os.ReadDir(root); len(entries) != 20 || len(authors) != 20 {
		t.Errorf("%d writers are in %v", len(authors), entries)
	}
}

func TestKilledWriterLeavesNoNumberedFolder(t *testing.T) {
	if serveAsBundleWriter() {
		return
	}
	root := t.TempDir()
	// With the lock held the writer cannot finish, however late the kill comes.
	lock := flock.New(root, flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	writer := newBundleWriter(t, root, strings.Repeat("a line of text\n", 10_000))
	writer.input.Close()
	var written []string
	for deadline := time.Now().Add(time.Minute); len(written) == 0 && time.Now().Before(deadline); {
		written, _ = filepath.Glob(filepath.Join(root, "*", "*"))
	}
	_ = writer.Process.Kill()
	if writer.Wait() == nil || len(written) == 0 {
		t.Fatalf("the writer was not killed part-way; it wrote %q", written)
	}
	lock.Close()
	hidden, _ := filepath.Glob(filepath.Join(root, ".replay-*.tmp"))
	if entries, _ := os.ReadDir(root); len(entries) != 1 || len(hidden) != 1 {
		t.Errorf("left %v, not one hidden folder", entries)
	}
	if path, err := replay.SaveSnapshot(root, replay.TextFrame("x"), "ans"); filepath.Base(filepath.Dir(path)) != "replay-0001" {
		t.Errorf("the next save gave %s, %v", path, err)
	}
}
