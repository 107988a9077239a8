package chromium

import (
	"encoding/binary"
	"io"
	"math"
	"strings"
)

// The parts of a WebSocket frame's first two bytes (RFC 6455, section 5.2).
const (
	opcodeBits   = 0x0f
	opContinue   = 0x0
	opText       = 0x1
	opControlBit = 0x8
	maskBit      = 0x80
	lengthBits   = 0x7f

	maxMessageBytes = 1024
)

type frame struct {
	// header is as it was read.
	header []byte
	opcode byte
	length int64
	mask   [4]byte
}

// copyMessages copies WebSocket frames until either side fails. It leaves out
// each message that begins while allowed is false, and shows the start of each text message to seen.
func copyMessages(to io.Writer, from io.Reader, allowed func() bool, seen func(text string)) {
	passing := true
	for {
		f, err := readFrame(from)
		if err != nil {
			return
		}
		start := make([]byte, min(f.length, maxMessageBytes))
		if _, err := io.ReadFull(from, start); err != nil {
			return
		}
		isControl := f.opcode&opControlBit != 0
		if !isControl && f.opcode != opContinue {
			passing = allowed()
		}
		if f.opcode == opText {
			seen(f.text(start))
		}
		out := io.Discard
		if passing || isControl {
			out = to
		}
		if _, err := out.Write(append(f.header, start...)); err != nil {
			return
		}
		if _, err := io.CopyN(out, from, f.length-int64(len(start))); err != nil {
			return
		}
	}
}

func readFrame(from io.Reader) (f frame, err error) {
	read := func(n int) []byte {
		part := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(from, part)
		}
		f.header = append(f.header, part...)
		return part
	}
	first := read(2)
	f.opcode, f.length = first[0]&opcodeBits, int64(first[1]&lengthBits)
	switch f.length {
	case 126:
		f.length = int64(binary.BigEndian.Uint16(read(2)))
	case 127:
		f.length = int64(binary.BigEndian.Uint64(read(8)) & math.MaxInt64)
	}
	if first[1]&maskBit != 0 {
		f.mask = [4]byte(read(4))
	}
	return f, err
}

func (f frame) text(payload []byte) string {
	plain := make([]byte, len(payload))
	for i, b := range payload {
		plain[i] = b ^ f.mask[i%4]
	}
	return strings.ToValidUTF8(string(plain), "")
}
