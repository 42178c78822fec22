package trips

import (
	"regexp"
	"slices"

	"ridesim/internal/trips/cell"
)

// A layout is what a publisher documents and its files do not say.
type layout struct {
	name string
	// A file has the layout if each of these matches one of its columns.
	marks []*regexp.Regexp

	// inMiles names a column of distances, as cell.Squash spells it.
	inMiles, currency string
	// monthFirst is set if dates beside AM or PM start with the month.
	monthFirst bool
	// localEpoch is set if counts since 1970 are on the city's clock, not UTC.
	localEpoch bool
	// nowhere lists zone ids that stand for "unknown".
	nowhere []string
}

var layouts = []layout{
	{
		name: "NYC TLC", marks: patterns(`(?:[tl]peppickupdatetime|hvfhslicensenum|dispatchingbasenum|storeandf(?:wdflag|orward)|hacklicense|pulocationid)`),
		inMiles: "tripdistance", currency: "$", nowhere: []string{"0", "264", "265"},
	},
	{
		name: "Chicago", marks: patterns(`tripstarttimestamp`, `(?:pickupcommunityarea|pickupcensustract|pickupcentroidlatitude)`),
		currency: "$", localEpoch: true, monthFirst: true,
	},
}

// layoutOf returns the zero layout for a header that it does not know.
func layoutOf(header []string) layout {
	for _, l := range layouts {
		if !slices.ContainsFunc(l.marks, func(mark *regexp.Regexp) bool {
			return !slices.ContainsFunc(header, func(name string) bool { return mark.MatchString(cell.Squash(name)) })
		}) {
			return l
		}
	}
	return layout{}
}
