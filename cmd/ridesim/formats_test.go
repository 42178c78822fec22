package main

import (
	"slices"
	"strings"
	"testing"

	"ridesim/event"
	"ridesim/internal/journal"
	"ridesim/internal/testkit"
	"ridesim/market"
)

// The files of testdata/format1 and these digests are frozen.
const (
	format1       = "testdata/format1/"
	format1Digest = "2ee161aa184268aeb0e7516e4c994c3c4ffd48d7395b2bb35db5bf63f645c732"
	format1Tables = "20b713c05e4c2d210a9c575ce1614452a029a3644667954b2b2b9cf28cc3674f"
	// trained.ridelog starts from the tables of run.ridelog.
	trainedDigest = "e064b11a76db158f6d3ff718b863d6e24c78ad96b5075ad3d10839365666e3a9"
	trainedTables = "af18052f74468c5dd7ed03639948c62b786d5ad770b682ecd291ab5174c13f33"
)

func TestFormat1LogsReplayWhole(t *testing.T) {
	for log, want := range map[string][2]string{"run.ridelog": {format1Digest, format1Tables}, "trained.ridelog": {trainedDigest, trainedTables}} {
		if got := summarise(t, command(t, "replay", format1+log)); got.Digest != want[0] || got.TablesDigest != want[1] || !got.Complete {
			t.Errorf("%s replays as %+v", log, got)
		}
		testkit.OK(t, command(t, "blame", format1+log, "--decision", "1.1.1").Run())
	}
}

// When this fails after a change of behaviour, raise market.Version and add its digests.
func TestTheModelVersionNamesItsEvents(t *testing.T) {
	want := map[int][2]string{1: {format1Digest, "ecff290f63442523764ae57b9fb894e5d2a165232ae4980952a5f3391b64163f"}}[market.Version]
	if got := summarise(t, command(t, "run", "--scenario", format1+"scenario.toml", "--log", newLog(t))).Digest; got != want[0] {
		t.Errorf("the format 1 scenario and city give %s", got)
	}
	if got := summarise(t, command(t, "run", "--drivers", "200", "--days", "3", "--log", newLog(t))).Digest; got != want[1] {
		t.Errorf("Bengaluru gives %s", got)
	}
}

// Under these settings every bit of a score reaches the tables, so even a change in rounding shows.
func TestQRanksItsOptionsToTheBit(t *testing.T) {
	got := summarise(t, command(t, "run", "--drivers", "600", "--days", "3", "--set", "q.explore=softmax", "--set", "q.rule=expected-sarsa", "--log", newLog(t)))
	if got.TablesDigest != "71d883cf82c9159f57558f50af6c991057902a651663b35084cc758da7e6a943" {
		t.Errorf("the tables are %s, so older logs of these settings no longer replay", got.TablesDigest)
	}
}

func TestAnotherModelsLogReplaysButIsNotSimulatedAgain(t *testing.T) {
	source, path := testkit.Must(journal.Open(format1+"run.ridelog")), newLog(t)
	defer source.Close()
	header := source.Header()
	header.Model = market.Version + 1
	other := testkit.Must(journal.Create(path, header))
	for day := 1; day <= source.Days(); day++ {
		var blocks []event.Block
		testkit.OK(t, source.Read(day, nil, func(b event.Block) error {
			blocks = append(blocks, b)
			return nil
		}))
		testkit.Must(other.Append(day, testkit.Must(source.Link(day-1)), slices.Values(blocks)))
	}
	testkit.OK(t, other.Close())

	if got := summarise(t, command(t, "replay", path)); got.Digest != format1Digest {
		t.Errorf("it replays as %s", got.Digest)
	}
	for _, args := range [][]string{{"shift", path, "--driver", "1", "--day", "2"}, {"blame", path, "--decision", "1.2.1"}, {"report", path, "--out", path + ".html"}} {
		if said, err := command(t, args...).CombinedOutput(); err != nil {
			t.Errorf("%s: %s", args[0], said)
		}
	}
	for _, args := range [][]string{{"verify", path}, {"fork", path, "--decision", "1.1.1"}, {"run", "--resume", "--log", path}} {
		if said, err := command(t, args...).CombinedOutput(); err == nil || !strings.Contains(string(said), "of the simulation model") {
			t.Errorf("%s: %v: %s", args[0], err, said)
		}
	}
}
