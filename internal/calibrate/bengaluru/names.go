package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/planar"

	"ridesim/city"
)

// landmarkNames respells the data's landmarks as people know them.
var landmarkNames = map[string]string{
	"RMZ Ecospace, Bellandur ORR":                              "RMZ Ecospace",
	"Domlur Bridge (nearest stop found to Embassy Golf Links)": "Embassy Golf Links",
	"BANGALORE CITY JN":                                        "City Railway Station",
	"KENGERI":                                                  "Kengeri Station",
	"BANGALORE CANT":                                           "Cantonment Station",
	"YELHANKA JN":                                              "Yelahanka Junction",
	"YESVANTPUR JN":                                            "Yeshwanthpur Junction",
	"KRISHNARAJAPURAM":                                         "Krishnarajapuram Station",
	"WHITEFIELD":                                               "Whitefield Station",
	"BAIYYAPPANAHALI":                                          "Baiyappanahalli Station",
	"Kempegowda Bus Station, Majestic":                         "Kempegowda Bus Station",
}

var stadium = city.Landmark{Name: "Chinnaswamy Stadium", Kind: "stadium", Lat: 12.9788, Lon: 77.5996}

// neighbourhoods are well-known names that no ward has. The points are model-labelled.
var neighbourhoods = []struct {
	lat, lon float64
	names    []string
}{
	{12.9784, 77.6408, []string{"Indiranagar"}},
	{12.9757, 77.6066, []string{"MG Road"}},
	{12.9716, 77.6070, []string{"Brigade Road"}},
	{12.9822, 77.6083, []string{"Commercial Street"}},
	{12.9857, 77.6057, []string{"Shivajinagar"}},
	{12.9763, 77.5929, []string{"Cubbon Park"}},
	{12.9788, 77.5996, []string{"Chinnaswamy", "Stadium"}},
	{12.9748, 77.5717, []string{"Majestic"}},
	{12.9647, 77.5770, []string{"KR Market"}},
	{12.9507, 77.5848, []string{"Lalbagh"}},
	{12.9116, 77.6446, []string{"HSR Layout", "HSR"}},
	{12.9166, 77.6101, []string{"BTM"}},
	{12.9293, 77.5852, []string{"Jayanagar"}},
	{12.9155, 77.5736, []string{"Banashankari"}},
	{12.9304, 77.6784, []string{"Bellandur"}},
	{12.9130, 77.6780, []string{"Sarjapur Road"}},
	{12.9400, 77.7460, []string{"Varthur"}},
	{12.9660, 77.7180, []string{"Brookefield"}},
	{12.9875, 77.7372, []string{"ITPL"}},
	{12.9920, 77.7160, []string{"Hoodi"}},
	{13.0411, 77.6201, []string{"Manyata"}},
	{13.0354, 77.5920, []string{"Hebbal"}},
	{13.0960, 77.5860, []string{"Yelahanka"}},
	{13.0228, 77.5512, []string{"Yeshwanthpur", "Yeshwantpur"}},
	{13.0031, 77.5700, []string{"Malleshwaram"}},
	{13.0068, 77.5813, []string{"Sadashivanagar"}},
	{13.0213, 77.5946, []string{"RT Nagar"}},
	{12.9980, 77.6140, []string{"Frazer Town"}},
	{13.0230, 77.6400, []string{"Kalyan Nagar"}},
	{13.0140, 77.6510, []string{"Banaswadi"}},
	{12.9790, 77.6220, []string{"Halasuru"}},
	{12.9220, 77.6170, []string{"Madiwala"}},
	{12.9150, 77.5210, []string{"RR Nagar"}},
}

// addNames adds the landmarks and aliases, and marks the tech parks as places of work.
func addNames(c *city.City, files fs.FS, landmarks table) error {
	wardAt, err := readWards(files)
	if err != nil {
		return err
	}
	kinds, wards, lats, lons := landmarks.texts("kind"), landmarks.texts("ward243"), landmarks.numbers("lat"), landmarks.numbers("lon")
	for i, name := range landmarks.texts("name") {
		if wards[i] != "0" {
			c.Landmarks = append(c.Landmarks, city.Landmark{Name: cmp.Or(landmarkNames[name], name), Kind: kinds[i], Zone: wards[i], Lat: lats[i], Lon: lons[i]})
		}
	}
	stadium := stadium
	stadium.Zone = wardAt(stadium.Lat, stadium.Lon)
	c.Landmarks = append(c.Landmarks, stadium)

	zone := func(id string) int { return slices.IndexFunc(c.Zones, func(z city.Zone) bool { return z.ID == id }) }
	for _, landmark := range c.Landmarks {
		if i := zone(landmark.Zone); i >= 0 && landmark.Kind == "tech_park" {
			c.Zones[i].Jobs = max(c.Zones[i].Jobs, techParkJobs)
		}
	}
	for _, place := range neighbourhoods {
		i := zone(wardAt(place.lat, place.lon))
		if i < 0 {
			return fmt.Errorf("%s is in no ward", place.names[0])
		}
		c.Zones[i].Aliases = append(c.Zones[i].Aliases, place.names...)
	}
	return nil
}

// readWards returns a function that gives the id of the ward around a point, if any.
func readWards(files fs.FS) (func(lat, lon float64) string, error) {
	text, err := fs.ReadFile(files, "zones/bbmp_wards_243.geojson")
	if err != nil {
		return nil, err
	}
	wards, err := geojson.UnmarshalFeatureCollection(text)
	if err != nil {
		return nil, err
	}
	return func(lat, lon float64) string {
		for _, ward := range wards.Features {
			shape, _ := ward.Geometry.(orb.MultiPolygon)
			if polygon, ok := ward.Geometry.(orb.Polygon); ok {
				shape = orb.MultiPolygon{polygon}
			}
			if planar.MultiPolygonContains(shape, orb.Point{lon, lat}) {
				return fmt.Sprint(ward.Properties["KGISWardNo"])
			}
		}
		return ""
	}, nil
}
