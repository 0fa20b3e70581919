package git

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
)

// pack encodes objects as a pack, so that one git process can store them all.
func pack(format Format, objects []Object) []byte {
	out := bytes.NewBufferString("PACK\x00\x00\x00\x02")
	out.Write(binary.BigEndian.AppendUint32(nil, uint32(len(objects))))
	deflate, _ := zlib.NewWriterLevel(out, zlib.BestSpeed) // the level is valid
	for _, object := range objects {
		// The kind and the size's low four bits come first, then the rest as a varint.
		size := uint64(len(object.Data))
		first := byte(object.Kind)<<4 | byte(size&0xf)
		if size>>4 == 0 {
			out.WriteByte(first)
		} else {
			out.Write(binary.AppendUvarint([]byte{first | 0x80}, size>>4))
		}
		deflate.Reset(out)
		_, _ = deflate.Write(object.Data) // a bytes.Buffer takes every write
		_ = deflate.Close()
	}
	return format.AppendChecksum(out.Bytes())
}
