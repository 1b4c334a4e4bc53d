package nvimrpc_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"pivi/internal/nvimrpc"
	"pivi/test/luatest"
	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) {
	rapidseed.Set()
	goleak.VerifyTestMain(m)
}

func TestValuesHaveTheDocumentedTypes(t *testing.T) {
	nvim := luatest.Start(t)
	const code = `return { v = { 1, 200, -70000, 2^40, 1.5, true, vim.NIL, "\255\0", { a = {} } } }`
	want := map[string]any{"v": []any{
		int64(1), int64(200), int64(-70000), int64(1 << 40), 1.5, true, nil, "\xff\x00", map[string]any{"a": []any{}},
	}}
	var untyped any
	var typed map[string]any
	nvim.Exec(t, &untyped, code)
	nvim.Exec(t, &typed, code)
	if diff := cmp.Diff(want, untyped) + cmp.Diff(want, typed); diff != "" {
		t.Error(diff)
	}
}

func TestWholeLuaNumberFillsAFloat(t *testing.T) {
	var got []float64
	luatest.Start(t).Exec(t, &got, `return { 2, 2.5 }`)
	if diff := cmp.Diff([]float64{2, 2.5}, got); diff != "" {
		t.Error(diff)
	}
}

func TestHandlesAreNumbersBothWays(t *testing.T) {
	client := luatest.Start(t).Client
	var windows []int
	if err := client.Call(t.Context(), "nvim_list_wins", &windows); err != nil || !cmp.Equal(windows, []int{1000}) {
		t.Fatalf("windows = %v, %v", windows, err)
	}
	var buffer any
	if err := client.Call(t.Context(), "nvim_win_get_buf", &buffer, windows[0]); err != nil || buffer != int64(1) {
		t.Errorf("buffer = %#v, %v", buffer, err)
	}
}

func TestErrorsLeaveTheConnectionUsable(t *testing.T) {
	nvim := luatest.Start(t)
	var reported *nvimrpc.Error
	err := nvim.Client.Call(t.Context(), "nvim_command", nil, "NoSuchCommand")
	if !errors.As(err, &reported) || !strings.Contains(reported.Message, "E492") {
		t.Errorf("error = %v", err)
	}
	var number int
	if err := nvim.Client.Call(t.Context(), "nvim_eval", &number, "'text'"); err == nil {
		t.Error("a string was decoded into an int")
	}
	if err := nvim.Client.Call(t.Context(), "nvim_eval", nil, func() {}); err == nil {
		t.Error("a function was sent")
	}
	if nvim.Exec(t, &number, "return 7"); number != 7 {
		t.Errorf("got %d", number)
	}
}

func TestNotificationsComeInOrderBeforeTheResponse(t *testing.T) {
	nvim := luatest.Start(t)
	var got, want []any
	nvim.Client.Subscribe("count", func(args []any) { got = append(got, args...) })
	for i := range int64(500) {
		want = append(want, i)
		if err := nvim.Client.Notify("nvim_exec_lua", `vim.rpcnotify(1, "count", ...)`, []any{i}); err != nil {
			t.Fatal(err)
		}
	}
	nvim.Exec(t, nil, `vim.rpcnotify(1, "unheard")`)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestConcurrentCallsGetTheirOwnAnswers(t *testing.T) {
	client := luatest.Start(t).Client
	var callers sync.WaitGroup
	for i := range 100 {
		callers.Go(func() {
			var got int
			if err := client.Call(t.Context(), "nvim_exec_lua", &got, "return ...", []any{i}); err != nil || got != i {
				t.Errorf("call %d got %d, %v", i, got, err)
			}
		})
	}
	callers.Wait()
}

func TestRequestFromNeovimIsRefused(t *testing.T) {
	var message string
	luatest.Start(t).Exec(t, &message, `return select(2, pcall(vim.rpcrequest, 1, "favour", 1))`)
	if !strings.Contains(message, "serves no requests: favour") {
		t.Errorf("Neovim was told %q", message)
	}
}

func TestLateAnswerIsDropped(t *testing.T) {
	nvim := luatest.Start(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	nvim.Client.Subscribe("waiting", func([]any) { cancel() })
	var late, next string
	const code = `vim.rpcnotify(1, "waiting"); vim.fn.getchar(); return "late"`
	if err := nvim.Client.Call(ctx, "nvim_exec_lua", &late, code, []any{}); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
	if err := nvim.Client.Notify("nvim_input", "x"); err != nil {
		t.Fatal(err)
	}
	if nvim.Exec(t, &next, `return "next"`); next != "next" || late != "" {
		t.Errorf("late = %q, next = %q", late, next)
	}
}

func TestExitEndsTheCallAndTheClient(t *testing.T) {
	client := luatest.Start(t).Client
	if err := client.Call(t.Context(), "nvim_command", nil, "qall!"); !errors.Is(err, nvimrpc.ErrClosed) {
		t.Errorf("Call: %v", err)
	}
	<-client.Done()
	if err := client.Notify("nvim_input", "x"); !errors.Is(err, nvimrpc.ErrClosed) {
		t.Errorf("Notify: %v", err)
	}
}

func TestPeerThatStopsReadingBlocksNobody(t *testing.T) {
	ours, theirs := net.Pipe()
	defer theirs.Close()
	client := nvimrpc.New(ours, ours)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = theirs.Read(make([]byte, 1))
		cancel()
	}()
	if err := client.Call(ctx, "stuck", nil); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
	if err := errors.Join(client.Notify("queued"), client.Close(), client.Close()); err != nil {
		t.Error(err)
	}
	<-client.Done()
}

func TestFailedWriteLosesNothingThatThePeerSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fromPeer, peerOutput := io.Pipe()
		peerInput, toPeer := io.Pipe()
		client := nvimrpc.New(fromPeer, toPeer)
		var heard bool
		client.Subscribe("x", func([]any) { heard = true })
		if err := errors.Join(peerInput.Close(), client.Notify("too late")); err != nil {
			t.Fatal(err)
		}
		synctest.Wait()
		select {
		case <-client.Done():
			t.Error("the client was done before it had read to the end")
		default:
		}
		_, _ = peerOutput.Write([]byte{0x93, 2, 0xa1, 'x', 0x90})
		_ = peerOutput.Close()
		synctest.Wait()
		if <-client.Done(); !heard {
			t.Error("the last notification was lost")
		}
	})
}

type discard struct{ io.Writer }

func (discard) Close() error { return nil }

func TestGarbageEndsTheConnection(t *testing.T) {
	starts := [][]byte{{}, {0x94, 0, 1}, {0x94, 1, 1}, {0x93, 2, 0xa1, 'x'}}
	rapid.Check(t, func(t *rapid.T) {
		stream := bytes.Join([][]byte{rapid.SampledFrom(starts).Draw(t, "start"), rapid.SliceOf(rapid.Byte()).Draw(t, "rest")}, nil)
		client := nvimrpc.New(bytes.NewReader(stream), discard{io.Discard})
		<-client.Done()
		if err := client.Call(t.Context(), "any", nil); !errors.Is(err, nvimrpc.ErrClosed) {
			t.Fatalf("error = %v", err)
		}
	})
}
