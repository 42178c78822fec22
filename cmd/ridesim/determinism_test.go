package main

import (
	"os"
	"reflect"
	"testing"
)

func TestOneSeedGivesOneHistory(t *testing.T) {
	for name, flags := range map[string][]string{
		"default": {"--drivers", "90", "--days", "3"},
		"mixed":   {"--drivers", "90", "--days", "3", "--policy", "q:pooled=true", "--set", "adoption=0.6", "--set", "others=q-textbook"},
		// So many drivers that most offers are contested.
		"crowded": {"--drivers", "10000", "--requests-per-day", "20000", "--days", "1", "--set", "market.shift_hours_min=2", "--set", "market.shift_hours_max=2"},
	} {
		t.Run(name, func(t *testing.T) {
			run := func(cores string, more ...string) summary {
				cmd := command(t, append(append([]string{"run", "--log", newLog(t)}, flags...), more...)...)
				cmd.Env = append(os.Environ(), "GOMAXPROCS="+cores)
				return summarise(t, cmd)
			}
			want := run("1", "--shards", "1")
			for cores, shards := range map[string]string{"2": "2", "8": "7"} {
				if got := run(cores, "--shards", shards); !reflect.DeepEqual(got, want) {
					t.Errorf("%s shards on %s cores give %s, and one on one gives %s", shards, cores, got.Digest, want.Digest)
				}
			}
			if other := run("1", "--seed", "2"); other.Digest == want.Digest || other.TablesDigest == want.TablesDigest {
				t.Error("another seed gives the same digest")
			}
			if other := run("1", "--policy", "stay"); other.Digest == want.Digest || other.Requests != want.Requests {
				t.Errorf("another policy meets %d requests, not %d, or gives the same digest", other.Requests, want.Requests)
			}
		})
	}
}
