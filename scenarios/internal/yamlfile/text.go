package yamlfile

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Decode turns a file's bytes into UTF-8 with LF line ends and no byte-order
// mark. Bytes that are not text stay as they are, and the parser refuses them.
//
// Files of every form that is handled here opened in the first release, so they must
// go on opening: UTF-32, wide text with no mark, files that were joined with their
// marks, and the Ctrl-Z with which DOS tools end a file.
func Decode(name string, data []byte) *File {
	if wide := wideEncoding(data); wide != nil {
		data, _ = wide.NewDecoder().Bytes(data) // it never fails, but gives U+FFFD
	}
	for _, swap := range [][2]string{{"\r\n", "\n"}, {"\r", "\n"}, {"\n\ufeff", "\n"}} {
		if bytes.Contains(data, []byte(swap[0])) { // or a large file would be copied for nothing
			data = bytes.ReplaceAll(data, []byte(swap[0]), []byte(swap[1]))
		}
	}
	return &File{Name: name, Text: bytes.TrimRight(bytes.TrimLeft(data, "\ufeff"), "\x1a")}
}

// wideEncoding recognises UTF-16 and UTF-32, by a byte-order mark or by the zeros
// around a first character in ASCII.
func wideEncoding(data []byte) encoding.Encoding {
	has := func(at int, s string) bool { return len(data) >= at && bytes.HasPrefix(data[at:], []byte(s)) }
	switch {
	case has(0, "\x00\x00"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case has(0, "\xff\xfe\x00\x00"), has(1, "\x00\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case has(0, "\xfe\xff"), has(0, "\x00"):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case has(0, "\xff\xfe"), has(1, "\x00"):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	return nil
}
