package network

import (
	"bufio"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"

	"pivi/internal/toolchain"
)

//go:embed node
var nodeFiles embed.FS

// installNodePart links it from the cache, where every sandbox shares its compiled code.
func installNodePart(cache, folder string) error {
	sources := map[string][]byte{}
	files, _ := fs.ReadDir(nodeFiles, "node") // It is embedded.
	for _, file := range files {
		sources[file.Name()], _ = nodeFiles.ReadFile("node/" + file.Name()) // It was just listed.
	}
	dir, err := toolchain.StoreAll(cache, folderName, sources)
	return errors.Join(err, os.Symlink(dir, filepath.Join(folder, "node")))
}

// question and verdict are those of node/ask.cjs.
type (
	question struct {
		ID, Kind, Host, URL, Stack string
		Pid, Port                  int
	}
	verdict struct {
		Host    string `json:"host"`
		Port    int    `json:"port"`
		Refusal string `json:"refusal,omitempty"`
	}
)

// questions answers the sandbox's Nodes. Node cannot wait for a socket without running other code, so each appends
// its question to a log, writes to a named pipe, and looks for a file with the verdict.
type questions struct {
	folder    string
	log, bell *os.File
	judge     func(attempt) (Address, error)
	closing   atomic.Bool
	answering sync.WaitGroup
}

func answerQuestions(folder string, judge func(attempt) (Address, error), cannotTell func(error)) (q *questions, err error) {
	q = &questions{folder: folder, judge: judge}
	bell := filepath.Join(folder, "bell")
	if err := syscall.Mkfifo(bell, 0o600); err != nil {
		return nil, err
	}
	// As one of its writers, this side never reads the pipe's end.
	if q.bell, err = os.OpenFile(bell, os.O_RDWR, 0); err != nil {
		return nil, err
	}
	if q.log, err = os.Create(filepath.Join(folder, "questions.log")); err != nil {
		return nil, errors.Join(err, q.bell.Close())
	}
	q.answering.Go(func() {
		lines := bufio.NewScanner(q)
		lines.Buffer(nil, longestQuestion)
		for lines.Scan() {
			if err := q.answer(lines.Bytes()); err != nil {
				cannotTell(fmt.Errorf("a Node's question got no answer: %w", err))
			}
		}
		if err := lines.Err(); err != nil {
			cannotTell(fmt.Errorf("the Nodes' questions cannot be read: %w", err))
		}
	})
	return q, nil
}

const longestQuestion = 64 << 20

// Read follows the log as it grows, until close.
func (q *questions) Read(into []byte) (int, error) {
	for {
		isLast := q.closing.Load()
		if count, err := q.log.Read(into); !errors.Is(err, io.EOF) || isLast {
			return count, err
		}
		if _, err := q.bell.Read(make([]byte, 512)); err != nil {
			return 0, err
		}
	}
}

func (q *questions) answer(line []byte) error {
	var asked question
	if err := json.Unmarshal(line, &asked); err != nil {
		return err
	}
	try := attempt{kind: asked.Kind, stack: asked.Stack, pid: asked.Pid}
	if try.isAboutName() {
		asked.Port = anyPort
	}
	try.address = addressOf(asked.Host, asked.Port)
	if parsed, err := url.Parse(asked.URL); err == nil {
		try.url = parsed.Redacted()
	}
	target, refusal := q.judge(try)
	found := verdict{Host: target.host, Port: target.port}
	if refusal != nil {
		found.Refusal = refusal.Error()
	}
	encoded, _ := json.Marshal(found) // Strings and numbers always encode.
	draft := filepath.Join(q.folder, "draft")
	if err := os.WriteFile(draft, encoded, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, filepath.Join(q.folder, filepath.Base(asked.ID)+".json"))
}

// close first answers what is left in the log.
func (q *questions) close() {
	if q.closing.Swap(true) {
		return
	}
	_, _ = q.bell.WriteString("!") // The pipe has a reader, and room.
	q.answering.Wait()
	_ = q.bell.Close()
	_ = q.log.Close()
}
