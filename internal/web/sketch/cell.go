package sketch

import (
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

// spread is how far a cell may reach, in radii of a disc of its zone's area.
// Real zones are not round, so at 1 the cells would leave holes between them.
const spread = 1.65

// cell returns the points within reach that are nearer to this site than to any other.
// A site that others enclose reaches a mean reach further, and so leaves no hole.
func (s *site) cell(others []*site) orb.Ring {
	far := s.reach
	for _, o := range others {
		far += o.reach / float64(len(others))
	}
	wide := s.within(far, others)
	if slices.ContainsFunc(wide, func(p orb.Point) bool { return planar.Distance(p, s.centre) > 0.95*far }) {
		return s.within(s.reach, others)
	}
	return wide
}

func (s *site) within(reach float64, others []*site) orb.Ring {
	const corners = 28
	ring := make(orb.Ring, corners)
	for i := range ring {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / corners)
		ring[i] = orb.Point{s.centre[0] + reach*cos, s.centre[1] + reach*sin}
	}
	for _, o := range others {
		if d := planar.DistanceSquared(s.centre, o.centre); d > 0 && d < 4*reach*reach {
			ring = nearer(ring, s.centre, o.centre)
		}
	}
	return append(ring, ring[0])
}

// nearer cuts an open, convex ring down to its part that is nearer to one point than to another.
func nearer(ring orb.Ring, to, than orb.Point) (cut orb.Ring) {
	lead := func(p orb.Point) float64 { return planar.DistanceSquared(p, than) - planar.DistanceSquared(p, to) }
	for i, p := range ring {
		next := ring[(i+1)%len(ring)]
		a, b := lead(p), lead(next)
		if a >= 0 {
			cut = append(cut, p)
		}
		if t := a / (a - b); (a >= 0) != (b >= 0) {
			cut = append(cut, orb.Point{p[0] + t*(next[0]-p[0]), p[1] + t*(next[1]-p[1])})
		}
	}
	return cut
}

// gap returns the distance to the nearest other site, up to a few kilometres.
func (s *site) gap(others []*site) float64 {
	gap := 3.0
	for _, o := range others {
		if d := planar.Distance(s.centre, o.centre); d > 0 {
			gap = min(gap, d)
		}
	}
	return gap
}
