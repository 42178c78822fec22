package cli

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestDivergedLearnerStopsWithItsCause(t *testing.T) {
	const wild = "q:alpha=0.4,lambda=1,gamma=1,half_life=0,prior_visits=0"
	for _, policy := range []string{wild, wild + ",pooled=true"} {
		log := filepath.Join(t.TempDir(), "wild.ridelog")
		refuse(t, 1, "a Q-table diverged", "run", "--drivers", "5", "--days", "200", "--policy", policy, "--log", log)
		days := result[struct{ Curve []struct{ Day int } }](t, "replay", log).Curve
		if len(days) == 0 {
			t.Errorf("%s: the days before it diverged are lost", policy)
		}
		refuse(t, 1, "holds the "+plural(len(days), "day")+" before", "run", "--resume", "--log", log)
	}
	refuse(t, 1, "a Q-table diverged", "compare", wild, "--drivers", "5", "--train-days", "200", "--replicates", "1")
}

func TestNumbersWithLeadingZerosAreDecimal(t *testing.T) {
	log := smallLog(t)
	if got := result[struct{ Driver int }](t, "shift", log, "--driver", "010", "--day", "01").Driver; got != 10 {
		t.Errorf("--driver 010 is driver %d", got)
	}
	refuse(t, 2, "write a whole number", "shift", log, "--driver", "0x10")
}

func TestFlagIsNoValueForAnother(t *testing.T) {
	t.Chdir(t.TempDir())
	for next, named := range map[string]string{"--json": "--json", "-v": "-v", "--seed=2": "--seed"} {
		refuse(t, 2, "--log needs a value before "+named, "run", "--drivers", "5", "--days", "1", "--log", next)
	}
	succeed(t, "run", "--drivers", "5", "--days", "1", "--log", "./--json")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestLostOutputIsAFailure(t *testing.T) {
	log := smallLog(t)
	for _, args := range [][]string{{"version"}, {"verify", log}, {"diff", log, log}, {"replay", log, "--json"}} {
		var stderr bytes.Buffer
		if code := Execute(t.Context(), args, fullDisk{}, &stderr); code != 1 || stderr.String() != "ridesim: no space left\n" {
			t.Errorf("%v: exit %d with %q", args, code, &stderr)
		}
	}
}

func TestFilesInTheWrongPlace(t *testing.T) {
	dir, log := t.TempDir(), smallLog(t)
	town := filepath.Join(dir, "town.toml")
	file := bytes.Replace([]byte(succeed(t, "city", "show", "--toml")), []byte("'Bengaluru'"), []byte("'Town'"), 1)
	if err := os.WriteFile(town, file, 0o600); err != nil {
		t.Fatal(err)
	}
	if got := result[struct{ Name string }](t, "city", "show", town).Name; got != "Town" {
		t.Errorf("city show FILE shows %q", got)
	}
	refuse(t, 2, "give one of them", "city", "check", town, "--city", "bengaluru")
	refuse(t, 2, "two forms", "city", "show", "--toml", "--json")
	refuse(t, 2, "it is a city, not a scenario", "run", "--scenario", town)
	refuse(t, 2, "cannot read the city", "run", "--city", dir)
	refuse(t, 1, "pick another name", "run", "--log", log)
	refuse(t, 1, "does not exist; create it", "run", "--log", filepath.Join(dir, "missing", "a.ridelog"))
	refuse(t, 2, "should end in .csv", "sweep", "--vary", "seed=1", "--out", filepath.Join(dir, "a.parquet"))
}

func TestCityValueOfTheWrongKindSaysHowToWriteIt(t *testing.T) {
	for line, want := range map[string]string{
		"[[zones]]\nid = 7":             "must be text in quotes",
		"[prices]\nper_km = '18'":       "must be a number",
		"[prices]\nnight_to_hour = '5'": "must be a whole number",
		"[rain]\ndays = 3":              "must be a list",
	} {
		path := filepath.Join(t.TempDir(), "town.toml")
		if err := os.WriteFile(path, []byte("format = 1\n"+line), 0o600); err != nil {
			t.Fatal(err)
		}
		refuse(t, 2, want, "city", "show", path)
	}
}
