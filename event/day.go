package event

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"iter"
)

// A Day is everything that happened from one dawn to the next.
type Day struct {
	// Number counts from 1.
	Number   int
	Date     Date
	Heat     []Heat
	Requests []Request
	// Tapes holds each driver's shift.
	Tapes []Tape
}

// A Block is a run of a day's events in canonical form: the unit that the log
// checksums, chains and reads.
type Block struct {
	Kind Kind
	// Part counts the day's blocks of this kind from 0.
	Part int
	Data []byte
}

// A Kind says what a block holds. A day's blocks come in this order.
type Kind uint8

const (
	// HeatBlock holds the date and the heat maps.
	HeatBlock Kind = iota + 1
	// RequestBlock holds up to RequestsPerBlock requests.
	RequestBlock
	// ShiftBlock holds the tapes of up to DriversPerBlock drivers, each after its length.
	ShiftBlock
	// TablesBlock holds the day's TablesDigest.
	TablesBlock
)

// Block boundaries follow from the events alone. Grouping tapes by driver lets
// one driver's history be read without the fleet's.
const (
	RequestsPerBlock = 4096
	DriversPerBlock  = 64
)

// Blocks encodes a finished day, block by block. Each one's data is valid until the next.
func (day *Day) Blocks() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		data := appendHeat(put(nil, day.Date), day.Heat)
		more := yield(Block{HeatBlock, 0, data})
		for first := 0; more && first < len(day.Requests); first += RequestsPerBlock {
			data = appendRequests(data[:0], day.Requests[first:min(first+RequestsPerBlock, len(day.Requests))])
			more = yield(Block{RequestBlock, first / RequestsPerBlock, data})
		}
		for first := 0; more && first < len(day.Tapes); first += DriversPerBlock {
			data = data[:0]
			for _, tape := range day.Tapes[first:min(first+DriversPerBlock, len(day.Tapes))] {
				data = append(put(data, len(tape)), tape...)
			}
			more = yield(Block{ShiftBlock, first / DriversPerBlock, data})
		}
		if more {
			tables := day.TablesDigest()
			yield(Block{TablesBlock, 0, tables[:]})
		}
	}
}

// Link returns the chain after a finished day, given the chain before it.
func (day *Day) Link(link Digest) Digest {
	for b := range day.Blocks() {
		link = link.Extend(day.Number, b)
	}
	return link
}

// Decode adds a block's events to a day whose Tapes has room for the fleet.
// Tapes share the block's memory.
func (day *Day) Decode(b Block, zones int) error {
	d := decoder{data: b.Data, zones: int32(zones)}
	switch b.Kind {
	case HeatBlock:
		day.Date = Date(d.int())
		day.Heat = decodeHeat(&d)
		d.bad = d.bad || len(day.Heat) != int(DayLength/HeatInterval)
	case RequestBlock:
		day.Requests = decodeRequests(&d, day.Requests, len(day.Tapes))
	case ShiftBlock:
		for i := b.Part * DriversPerBlock; i < min((b.Part+1)*DriversPerBlock, len(day.Tapes)); i++ {
			day.Tapes[i] = d.bytes(d.count())
			d.bad = d.bad || len(day.Tapes[i]) < 8 // too short for Table
		}
	case TablesBlock:
		d.bytes(sha256.Size)
	default:
		return ErrMalformed
	}
	return d.finish()
}

// TablesDigest covers every driver's Q-table at the end of the day.
func (day *Day) TablesDigest() Digest {
	digests := make([]byte, 0, 8*len(day.Tapes))
	for _, tape := range day.Tapes {
		digests = binary.LittleEndian.AppendUint64(digests, tape.Table())
	}
	return sha256.Sum256(digests)
}

// A Digest is a SHA-256 hash. The chain of a run's blocks starts from zeros,
// and its last link is the run's digest.
type Digest [sha256.Size]byte

// Extend returns the link that follows d once a day's block is chained on. It
// hashes d, the day, kind and part as little-endian uint32s, and the block's data.
func (d Digest) Extend(day int, b Block) Digest {
	h, prefix := sha256.New(), d[:]
	for _, n := range [...]int{day, int(b.Kind), b.Part} {
		prefix = binary.LittleEndian.AppendUint32(prefix, uint32(n))
	}
	h.Write(prefix)
	h.Write(b.Data)
	return Digest(h.Sum(d[:0]))
}

func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// MarshalText spells the digest in hexadecimal.
func (d Digest) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (d *Digest) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(d)) {
		return ErrMalformed
	}
	_, err := hex.Decode(d[:], text)
	return err
}

// A Header says what a log's events are about. It is no part of the digest.
type Header struct {
	// Model is the version of the simulation that made the events.
	Model int
	// Scenario and City are the resolved settings as TOML: enough to simulate again.
	Scenario, City []byte
	// Map and Plan are all that drivers are told before their first turn: enough to replay.
	Map, Plan []byte
	// Tables holds the Q-tables that the run started from, if any.
	Tables []byte
}
