package journal

import (
	"errors"
	"hash/crc32"
)

// An address is where bbolt keeps a record.
type address struct{ bucket, key string }

// A record's value is its contents, then a checksum of its address and contents.
type record struct {
	address
	value []byte
}

const (
	checksumBytes = 4
	maxValueBytes = 1 << 20 // above any piece or index
)

// A fault is a way in which stored bytes are wrong.
type fault string

func (f fault) Error() string { return string(f) }

const (
	errMissing   fault = "a record is missing"
	errChecksum  fault = "a checksum does not match"
	errMalformed fault = "a record is malformed"
	errPage      fault = "a page is malformed"
)

// within reports a fault as damage to a part of the log. Other errors pass.
func within(part string, err error) error {
	if f, ok := errors.AsType[fault](err); ok {
		return damaged("%s: %s", part, f)
	}
	return err
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func (a address) checksum(contents []byte) uint32 {
	return crc32.Update(crc32.Checksum([]byte(a.bucket+a.key), castagnoli), castagnoli, contents)
}

// seal appends the checksum to contents.
func seal(a address, contents []byte) record {
	return record{a, le.AppendUint32(contents, a.checksum(contents))}
}

// contents undoes seal.
func (r record) contents() ([]byte, error) {
	n := len(r.value) - checksumBytes
	if n < 0 || le.Uint32(r.value[n:]) != r.checksum(r.value[:n]) {
		return nil, errChecksum
	}
	return r.value[:n], nil
}
