package main

import (
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"
)

// Anthropic's published rules for its five-minute cache. Prices are relative to a token that is not cached.
const (
	readPrice      = 0.1
	writePrice     = 1.25
	smallestPrefix = 1024 // tokens
	lookBack       = 20   // blocks before a breakpoint
	bytesPerToken  = 4
)

type block = map[string]any

// bill prices the input of requests in the wire format of Anthropic's Messages API.
type bill struct {
	cached               map[[sha256.Size]byte]bool
	read, written, plain float64
}

func (b *bill) cost() float64 { return b.read*readPrice + b.written*writePrice + b.plain }

func (b *bill) hitPercent() float64 { return 100 * b.read / (b.read + b.written + b.plain) }

// prefix is a request up to the end of one block.
type prefix struct {
	key        [sha256.Size]byte
	tokens     float64
	breakpoint bool
}

// add reads from the longest prefix that an earlier breakpoint wrote, and writes up to the request's last breakpoint.
func (b *bill) add(body []byte) error {
	prefixes, err := prefixesOf(body)
	if err != nil || len(prefixes) == 0 {
		return err
	}
	var read, covered float64
	written := map[[sha256.Size]byte]bool{}
	for at, end := range prefixes {
		if !end.breakpoint || end.tokens < smallestPrefix {
			continue
		}
		for _, earlier := range prefixes[max(at+1-lookBack, 0) : at+1] {
			if b.cached[earlier.key] {
				read = max(read, earlier.tokens)
			}
		}
		written[end.key] = true
		covered = end.tokens
	}
	maps.Copy(written, b.cached)
	b.cached = written
	b.read += read
	b.written += covered - read
	b.plain += prefixes[len(prefixes)-1].tokens - covered
	return nil
}

func prefixesOf(body []byte) ([]prefix, error) {
	var request struct {
		Tools, System []block
		Messages      []struct {
			Role    string
			Content json.RawMessage
		}
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return nil, err
	}
	var prefixes []prefix
	var last prefix
	extend := func(role string, blocks []block) {
		for _, part := range blocks {
			_, last.breakpoint = part["cache_control"]
			delete(part, "cache_control")
			encoded, _ := json.Marshal(part) // It was decoded from JSON.
			last.key = sha256.Sum256(slices.Concat(last.key[:], []byte(role), encoded))
			last.tokens += float64(len(encoded)) / bytesPerToken
			prefixes = append(prefixes, last)
		}
	}
	extend("tools", request.Tools)
	extend("system", request.System)
	for _, message := range request.Messages {
		var text string
		var blocks []block
		if json.Unmarshal(message.Content, &text) == nil {
			blocks = []block{{"type": "text", "text": text}}
		} else if err := json.Unmarshal(message.Content, &blocks); err != nil {
			return nil, err
		}
		extend(message.Role, blocks)
	}
	return prefixes, nil
}
