// Package protocol is what the market and a shard of drivers say to each other,
// whatever carries it. The market sends a brief, then any tables, then ticks,
// and each message gets one reply.
//
// The messages have two forms with the same meaning. [Binary] is compact. [JSON]
// is readable, and spells out enough for an agent to drive with no other code.
package protocol

import (
	"context"

	"ridesim/city"
	"ridesim/drivers"
)

// Version changes whenever a peer of the previous version would misread a message.
const Version = 1

// A Link carries messages to one shard and its replies back, one at a time and each exactly once.
type Link interface {
	// Send is done with the message when it returns.
	Send(ctx context.Context, message []byte) error
	// Receive returns the reply, which is valid until the next Send.
	Receive(ctx context.Context) ([]byte, error)
	// Close tells the other end that no more messages will come.
	Close() error
}

// A Form is a way of spelling the messages.
type Form uint8

const (
	// Binary messages start with a letter that says their kind.
	Binary Form = iota
	// JSON messages and replies are each one object, on one line.
	JSON
)

// A Brief is all that a shard knows before its first tick.
type Brief struct {
	Map     *city.Map
	Plan    drivers.Plan
	Drivers drivers.Range
}

// Agent returns the name of the outside agent who drives the shard, or "" if built-in policies do.
func (b Brief) Agent() string { return b.Plan.Groups[b.Plan.GroupOf(b.Drivers.First)].Agent() }
