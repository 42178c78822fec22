package cell

import "regexp"

var (
	wellKnownPoint = regexp.MustCompile(`^(?i:(?:SRID=4326;)?POINT) ?\( ?(\S+) (\S+?) ?\)$`)
	pairOfDegrees  = regexp.MustCompile(`^\(?(-?\d+\.\d+)[,; ] *(-?\d+\.\d+)\)?$`)
)

// Point splits a cell that holds both coordinates: "POINT (77.6 12.9)", whose
// longitude comes first, or "12.9, 77.6", whose latitude does.
func Point(text string) (lat, lon string, ok bool) {
	if m := wellKnownPoint.FindStringSubmatch(text); m != nil {
		return m[2], m[1], true
	}
	if m := pairOfDegrees.FindStringSubmatch(text); m != nil {
		return m[1], m[2], true
	}
	return text, text, false
}
