// Package fdpass sends JSON messages, with open files attached, over a Unix socket.
package fdpass

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"syscall"
)

const (
	headerSize = 4
	maxFiles   = 8
	maxMessage = 16 << 20
)

// Send writes one message. The files stay open on this side.
func Send(conn *net.UnixConn, message any, files ...*os.File) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	var rights []byte
	if len(files) > 0 {
		fds := make([]int, len(files))
		for i, file := range files {
			fds[i] = int(file.Fd())
		}
		rights = syscall.UnixRights(fds...)
	}
	header := binary.BigEndian.AppendUint32(nil, uint32(len(body)))
	_, _, err = conn.WriteMsgUnix(header, rights, nil)
	runtime.KeepAlive(files)
	if err != nil {
		return err
	}
	_, err = conn.Write(body)
	return err
}

// Receive reads one message. The caller owns the descriptors that came with it.
func Receive(conn *net.UnixConn, message any) ([]int, error) {
	header := make([]byte, headerSize)
	rights := make([]byte, syscall.CmsgSpace(4*maxFiles))
	n, rightsSize, _, _, err := conn.ReadMsgUnix(header, rights)
	if err != nil {
		return nil, err
	}
	fds, err := descriptors(rights[:rightsSize])
	if err == nil {
		err = readBody(conn, header, n, message)
	}
	if err != nil {
		Close(fds)
		return nil, err
	}
	return fds, nil
}

// Close closes received descriptors.
func Close(fds []int) {
	for _, fd := range fds {
		_ = syscall.Close(fd)
	}
}

func readBody(conn io.Reader, header []byte, have int, message any) error {
	if _, err := io.ReadFull(conn, header[have:]); err != nil {
		return err
	}
	size := binary.BigEndian.Uint32(header)
	if size > maxMessage {
		return fmt.Errorf("a message of %d bytes is over the limit of %d", size, maxMessage)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(conn, body); err != nil {
		return err
	}
	return json.Unmarshal(body, message)
}

func descriptors(rights []byte) ([]int, error) {
	messages, err := syscall.ParseSocketControlMessage(rights)
	if err != nil || len(messages) == 0 {
		return nil, err
	}
	return syscall.ParseUnixRights(&messages[0])
}
