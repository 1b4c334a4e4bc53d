package redact

import (
	"regexp"
	"slices"
	"strings"
)

// maxHomes bounds the work for a text that lists many.
const maxHomes = 16

var (
	homeOfProject = regexp.MustCompile(`^(?:(?:/var)?/(?:home|Users)/[^/]+|/root\b|(?:/mnt/\w|\w:)[\\/]Users[\\/][^\\/]+)`)
	// A hidden folder tells a home from a path such as /home/feed/index.html.
	homeInText = regexp.MustCompile(`(/(?:home|Users)/[\pL\pN_][\pL\pN_.-]*)/\.\w`)
)

func (r *Redactor) addHome(home string) {
	if home = strings.TrimRight(home, `/\`); home != "" && len(r.homes) < maxHomes && !slices.Contains(r.homes, home) {
		r.homes = append(r.homes, home)
	}
}

func (r *Redactor) learnHomes(text string) {
	if strings.Contains(text, "/home/") || strings.Contains(text, "/Users/") {
		for _, match := range homeInText.FindAllStringSubmatch(text, -1) {
			r.addHome(match[1])
		}
	}
}

func (r *Redactor) cleanPaths(text string) string {
	text = replacePath(text, r.project, ".", true)
	for _, home := range r.homes {
		if rest, inHome := strings.CutPrefix(r.project, home+"/"); inHome {
			text = replacePath(text, "~/"+rest, ".", true)
		}
		text = replacePath(text, home, "~", true)
		// It may also be inside another path, a URL, JSON, or the name of Pi's folder for a project.
		parts := strings.FieldsFunc(home, func(r rune) bool { return r == '/' || r == '\\' })
		if len(parts) < 2 || !strings.Contains(text, parts[len(parts)-1]) {
			continue
		}
		parent, user := parts[len(parts)-2], parts[len(parts)-1]
		for _, separator := range []string{"/", `\`, `\/`, `\\`, "-", "_", "%2F", "%2f", "%5C", "%5c"} {
			text = replacePath(text, parent+separator+user, parent+separator+"user", false)
		}
	}
	return text
}

// replacePath leaves a path alone where its last name goes on. If whole, it also does so where it ends a longer path.
func replacePath(text, path, with string, whole bool) string {
	if path == "" || !strings.Contains(text, path) {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, path)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		next := strings.TrimPrefix(after, ".")
		goesOn := next != "" && isAlphanumeric(next[0])
		if whole {
			goesOn = goesOn || strings.HasPrefix(after, "-") || strings.HasPrefix(after, "_") ||
				(before != "" && (isAlphanumeric(before[len(before)-1]) || strings.ContainsAny(before[len(before)-1:], "._~-")))
		}
		if text = after; goesOn {
			out.WriteString(path)
		} else {
			out.WriteString(with)
		}
	}
}

func isAlphanumeric(b byte) bool { return (b|0x20 >= 'a' && b|0x20 <= 'z') || (b >= '0' && b <= '9') }
