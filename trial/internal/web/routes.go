package web

import (
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"path/filepath"
	"strings"

	"pivi/trial/internal/task"
)

// xterm.js styles its rows with inline rules.
const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; img-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

var (
	//go:embed page/*.js page/*.css page/index.html
	page  embed.FS
	index = template.Must(template.ParseFS(page, "page/index.html"))

	packaged = []string{"@xterm/xterm/lib/xterm.js", "@xterm/xterm/css/xterm.css", "@xterm/addon-search/lib/addon-search.js"}
)

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.index)
	mux.HandleFunc("GET /socket", s.socket)
	mux.Handle("GET /page/{file}", http.FileServerFS(page))
	for _, file := range packaged {
		mux.HandleFunc("GET /xterm/"+filepath.Base(file), func(w http.ResponseWriter, r *http.Request) {
			http.ServeFile(w, r, filepath.Join(s.modules, file))
		})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		switch origin := r.Header.Get("Origin"); {
		case !s.isOwn(r.Host):
			http.Error(w, "Refused: a foreign Host. Open the address that pi-trial printed.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "Refused: a foreign Origin. Only the trial's own page may connect.", http.StatusForbidden)
		default:
			mux.ServeHTTP(w, r)
		}
	})
}

func (s *server) isOwn(host string) bool {
	name, hasPort := strings.CutSuffix(strings.ToLower(host), fmt.Sprint(":", s.port))
	return (hasPort || s.port == 80) && (name == "127.0.0.1" || name == "localhost")
}

func (s *server) index(w http.ResponseWriter, _ *http.Request) {
	notice := task.ScriptedNotice
	if s.live {
		notice = task.LiveNotice
	}
	// It fails only if the browser has gone.
	_ = index.Execute(w, map[string]any{
		"Live": s.live, "Notice": notice, "Repair": task.Repair, "FollowUp": task.FollowUp,
		"PromptCharacters": task.DefaultLimits().PromptCharacters, "Least": leastSize, "Most": mostSize, "First": firstSize,
	})
}
