package journal

import (
	"encoding/hex"
	"testing"

	"ridesim/event"
	"ridesim/internal/testkit"
)

// Every release must read this file, which uses each codec. Never write it again:
// it pins what damageable and testHeader hold, too.
func TestVersion1Opens(t *testing.T) {
	const path = "testdata/version1.db"
	l := opened(t, Open, path)
	testkit.OK(t, damageable.compare(l))
	testkit.OK(t, checkWritable(path))
	if l.Days() != 2 || !l.Complete() {
		t.Errorf("%d days, complete %v", l.Days(), l.Complete())
	}
}

// These are the examples of docs/log-format.md.
func TestPinnedRecords(t *testing.T) {
	block := event.Block{Kind: event.ShiftBlock, Part: 5, Data: []byte("abc")}
	piece := testkit.Must(pack(2, event.Digest{}, spoiling([]event.Block{block}))).pieces[0]
	for want, r := range map[string]record{
		"7269646573696d666f726d617401000000dce20a34": versionRecord(1),
		"7269646573696d686561646400000001dd4c1a39":   head{days: 100, complete: true}.record(),
		"00000002030000000500000061626316675f16":     piece,
	} {
		if got := hex.EncodeToString([]byte(r.bucket + r.key + string(r.value))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
