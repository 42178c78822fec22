package term

import (
	"strings"
	"testing"
)

func TestNamesAreCutOnlyIfTheLineThenFits(t *testing.T) {
	table := NewTable(Names(""), Names(""), Right(""))
	table.Row("Suddagunte Palya", "go to Doddakanahalli", "-32.36")
	for room, want := range map[int]string{
		46: "Suddagunte Palya  go to Doddakanahalli  -32.36",
		45: "Suddagunte Palya  go to Doddakanahal…  -32.36",
		30: "Suddagunt…  go to Dod…  -32.36",
		29: "Suddagunte Palya  go to Doddakanahalli  -32.36",
	} {
		if got := strings.TrimSpace(table.lines(room)[0]); got != want {
			t.Errorf("in %d columns: %q, want %q", room, got, want)
		}
	}
}
