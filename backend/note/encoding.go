package note

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sidenote/backend/errcode"
)

// Encoding is a file's text encoding. Its value is the byte order mark.
type Encoding string

// The encodings that a note can be written back in.
const (
	UTF8    Encoding = ""
	UTF8BOM Encoding = "\xef\xbb\xbf"
	UTF16LE Encoding = "\xff\xfe"
	UTF16BE Encoding = "\xfe\xff"
)

// CodeNotText is the code of ErrNotText.
const CodeNotText errcode.Code = "not_text"

// ErrNotText means that a file's bytes do not round-trip through Decode and Encode.
var ErrNotText = errcode.Errorf(CodeNotText,
	"it is not valid UTF-8 (or UTF-16 with a byte order mark), or it holds a NUL; save it as UTF-8 text to edit it")

// Decode returns the text of data without its byte order mark, with line endings unchanged.
// With ErrNotText it still returns a lossy decoding.
func Decode(data []byte) (string, Encoding, error) {
	if utf8.Valid(data) && !bytes.HasPrefix(data, []byte(UTF8BOM)) && bytes.IndexByte(data, 0) < 0 {
		return string(data), UTF8, nil
	}
	encoding := UTF8
	for _, candidate := range []Encoding{UTF8BOM, UTF16LE, UTF16BE} {
		if bytes.HasPrefix(data, []byte(candidate)) {
			encoding = candidate
		}
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	text := strings.ToValidUTF8(string(decoded), "\ufffd")
	if err != nil || strings.Contains(text, "\x00") || !bytes.Equal(Encode(text, encoding), data) {
		return text, encoding, ErrNotText
	}
	return text, encoding, nil
}

// Encode is the inverse of Decode.
func Encode(text string, encoding Encoding) []byte {
	var order binary.AppendByteOrder
	switch encoding {
	case UTF16LE:
		order = binary.LittleEndian
	case UTF16BE:
		order = binary.BigEndian
	default:
		return append([]byte(encoding), text...)
	}
	data := []byte(encoding)
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

// detectLineEnding returns the first line ending in text, or LF.
func detectLineEnding(text string) string {
	if i := strings.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// convertLineEndings replaces every line ending in text with end.
func convertLineEndings(text, end string) string {
	return strings.ReplaceAll(NormalizeLineEndings(text), "\n", end)
}
