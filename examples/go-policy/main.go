// Command go-policy is ridesim with one more policy, "homebody".
package main

import (
	"ridesim/cmd/ridesim/cli"
	"ridesim/drivers"
	"ridesim/event"
)

// Exported fields are settings: homebody:last_minutes=60 on a command line, or [homebody] in a scenario.
type homebody struct {
	LastMinutes float64 `toml:"last_minutes" json:"last_minutes" min:"0" max:"720" doc:"how long before her shift ends she starts to count the drive home"`
}

// Decide takes the offer that pays best per minute. Late in her shift, each
// also bears what it adds to her drive home, and she waits if none is worth it.
func (h *homebody) Decide(v *drivers.View) event.Decision {
	_, costFromHere := v.Drive(v.Zone, v.Home)
	return v.Best(func(o *drivers.Option) float64 {
		if o.Verb == event.Go {
			return drivers.Never
		}
		net, minutes := o.Net, o.Minutes
		if v.MinutesLeft() < h.LastMinutes {
			homeMinutes, homeCost := v.Drive(o.To, v.Home)
			net, minutes = net+costFromHere-homeCost, minutes+homeMinutes
		}
		return net / max(minutes, 1)
	})
}

func main() {
	drivers.Register(drivers.Kind{
		Name: "homebody",
		Does: "takes the offer that pays best per minute, and late in her shift favours rides toward home",
		Sees: "offers, home, shift end",
		New:  func() drivers.Policy { return &homebody{LastMinutes: 90} },
	})
	cli.Main()
}
