package replay

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const tabStop = 8

// Clean makes text safe to show on a terminal. It keeps line feeds and valid SGR styling, turns tabs into spaces and
// invalid UTF-8 into U+FFFD, and drops every other control, each escape sequence together with its content.
func Clean(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	var out strings.Builder
	out.Grow(len(text))
	lastStop := 0 // a place in out that is known to be on a tab stop
	for {
		start := strings.IndexFunc(text, unicode.IsControl)
		if start < 0 {
			out.WriteString(text)
			return out.String()
		}
		out.WriteString(text[:start])
		rest, styling := skipControl(text[start:])
		switch {
		case styling:
			out.WriteString(text[start : len(text)-len(rest)])
		case text[start] == '\n':
			out.WriteByte('\n')
			lastStop = out.Len()
		case text[start] == '\t':
			out.WriteString(strings.Repeat(" ", tabStop-ansi.StringWidth(out.String()[lastStop:])%tabStop))
			lastStop = out.Len()
		}
		text = rest
	}
}

// skipControl passes over the control, or the sequence, that text begins with, and reports whether it was SGR.
//
// ansi.DecodeSequence reads bytes, so it ends an OSC inside "本", whose second byte is that of a terminator. It also
// misses a C1 control in UTF-8, and lets Pi's cursor marker or an unclosed OSC take all the lines that follow.
func skipControl(text string) (rest string, styling bool) {
	control, size := utf8.DecodeRuneInString(text)
	rest = text[size:]
	escaped := control == ansi.ESC
	if escaped && rest != "" && rest[0] >= '@' && rest[0] <= '_' {
		control = rune(rest[0]) + 0x40 // the seven-bit spelling of a C1 control
		rest = rest[1:]
	}
	switch control {
	case ansi.CSI:
		after := skipToFinalByte(rest, '?')
		return after, escaped && strings.TrimLeft(rest[:len(rest)-len(after)], "0123456789;:") == "m"
	case ansi.ESC:
		return skipToFinalByte(rest, '/'), false
	case ansi.OSC, ansi.APC: // Pi's cursor marker is an APC that ends in a bell.
		return skipControlString(rest, true), false
	case ansi.DCS, ansi.SOS, ansi.PM:
		return skipControlString(rest, false), false
	}
	return rest, false
}

// skipToFinalByte passes over the bytes from a space to last, and the one that ends the sequence if it is there.
func skipToFinalByte(text string, last rune) string {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return r >= ' ' && r <= last })
	if text != "" && text[0] >= ' ' && text[0] <= '~' {
		return text[1:]
	}
	return text
}

// skipControlString passes over the content of an OSC or its like. One that is never closed takes no more than its line.
func skipControlString(text string, bellCloses bool) string {
	end := strings.IndexFunc(text, func(r rune) bool {
		return r == ansi.ESC || r == ansi.BEL && bellCloses || r >= 0x80 && r <= 0x9f
	})
	if end < 0 {
		end = len(text)
	}
	for _, terminator := range []string{"\a", "\x1b\\", "\u009c"} {
		if rest, closed := strings.CutPrefix(text[end:], terminator); closed {
			return rest
		}
	}
	if lineEnd := strings.IndexByte(text[:end], '\n'); lineEnd >= 0 {
		end = lineEnd
	}
	return text[end:]
}
