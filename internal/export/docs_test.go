package export

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"ridesim/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite the column reference in docs/export.md")

func TestDocsListEveryColumn(t *testing.T) {
	const path, marker = "../../docs/export.md", "<!-- 'go test ./internal/export -update' writes the rest of this page. -->\n"
	log, _ := simulate(t, "drivers=1", "days=1")
	page := strings.ReplaceAll(string(testkit.Must(os.ReadFile(path))), "\r\n", "\n")
	want, _, _ := strings.Cut(page, marker)
	want += marker
	for _, table := range Tables {
		want += fmt.Sprintf("\n### %s\n\nA row is %s.\n\n| column | type | unit | meaning |\n| --- | --- | --- | --- |\n", table.Name, table.Row)
		for _, c := range testkit.Must(NewJob(log, Query{Table: table.Name, Path: ".csv"})).sheet.columns {
			want += strings.ReplaceAll(fmt.Sprintf("| `%s` | %s | %s | %s |\n", c.name, c.kind.name, c.unit, c.doc), "  ", " ")
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if page != want {
		t.Error("docs/export.md is out of date: run this test with -update")
	}
}
