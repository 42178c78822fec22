package main

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestImportsFollowTheArchitecturePage(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile("(?m)^\\| `([a-z/]+)` \\|").FindAllStringSubmatch(string(page), -1)
	rowOf := func(pkg string) int {
		return slices.IndexFunc(rows, func(row []string) bool { return strings.HasPrefix(pkg+"/", "ridesim/"+row[1]+"/") })
	}
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "ridesim/...").Output()
	if err != nil || len(listing) == 0 {
		t.Fatalf("go list printed %q: %v", listing, err)
	}
	for line := range strings.Lines(string(listing)) {
		words := strings.Fields(line)
		pkg, imports := words[0], words[1:]
		if rowOf(pkg) < 0 {
			t.Errorf("docs/architecture.md has no row for %s", pkg)
			continue
		}
		for _, imported := range imports {
			if rowOf(imported) > rowOf(pkg) {
				t.Errorf("%s imports %s, which is below it in docs/architecture.md", pkg, imported)
			}
		}
	}
}
