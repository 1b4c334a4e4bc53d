package nvimrpc

import (
	"bytes"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// unmarshal fills result from one encoded value.
func unmarshal(encoded []byte, result any) error {
	value, err := decodeValue(msgpack.NewDecoder(bytes.NewReader(encoded)))
	if err != nil {
		return err
	}
	if target, ok := result.(*any); ok {
		*target = value
		return nil
	}
	// Encoding and decoding it again lets a handle fill any integer, and makes every integer inside an `any` an int64.
	plain, err := msgpack.Marshal(value)
	if err != nil {
		return err
	}
	decoder := msgpack.NewDecoder(bytes.NewReader(plain))
	decoder.SetCustomStructTag("json")
	return decoder.Decode(result)
}

// decodeValue reads any value into the few types that Client documents.
func decodeValue(decoder *msgpack.Decoder) (any, error) {
	code, err := decoder.PeekCode()
	switch {
	case err != nil:
		return nil, err
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		return decodeList(decoder)
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		return decodeMap(decoder)
	case msgpcode.IsExt(code):
		// Each of Neovim's extension types wraps the integer of a handle.
		if _, _, err := decoder.DecodeExtHeader(); err != nil {
			return nil, err
		}
		return decoder.DecodeInt64()
	case code >= msgpcode.Uint8 && code <= msgpcode.Uint64:
		return decoder.DecodeInt64()
	default:
		return decoder.DecodeInterfaceLoose()
	}
}

// maxPrealloc keeps a garbled length from reserving gigabytes.
const maxPrealloc = 1024

func decodeList(decoder *msgpack.Decoder) ([]any, error) {
	length, err := decoder.DecodeArrayLen()
	if err != nil {
		return nil, err
	}
	list := make([]any, 0, min(length, maxPrealloc))
	for range length {
		item, err := decodeValue(decoder)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	return list, nil
}

func decodeMap(decoder *msgpack.Decoder) (map[string]any, error) {
	length, err := decoder.DecodeMapLen()
	if err != nil {
		return nil, err
	}
	entries := make(map[string]any, min(length, maxPrealloc))
	for range length {
		key, err := decoder.DecodeString()
		if err != nil {
			return nil, fmt.Errorf("map key: %w", err)
		}
		if entries[key], err = decodeValue(decoder); err != nil {
			return nil, err
		}
	}
	return entries, nil
}
