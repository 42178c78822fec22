//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var shellFence = regexp.MustCompile("(?ms)^```sh\n(.*?)^```$")

// TestDocs runs each page's sh fences in order, from an empty folder. Only the
// tutorial runs by default, since some pages take a minute: set RIDESIM_DOCS=all.
func TestDocs(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	bin := t.TempDir()
	if err := os.Symlink(self(t), filepath.Join(bin, "ridesim")); err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		var script strings.Builder
		for _, fence := range shellFence.FindAllSubmatch(text, -1) {
			script.Write(fence[1])
		}
		if name := filepath.Base(page); script.Len() > 0 && (name == "tutorial.md" || os.Getenv("RIDESIM_DOCS") == "all") {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				cmd := exec.CommandContext(t.Context(), "sh", "-ec", script.String())
				cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
				out, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%v:\n%s", err, out)
				}
				if name == "tutorial.md" || name == "README.md" {
					checkQuotes(t, string(text), string(out))
				}
			})
		}
	}
}

var textFence = regexp.MustCompile("(?ms)^```text\n(.*?)^```$")

// checkQuotes requires that each line of a page's text fences was printed. A line with … in it is abridged.
func checkQuotes(t *testing.T, page, printed string) {
	t.Helper()
	for _, fence := range textFence.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(fence[1]) {
			for part := range strings.SplitSeq(line, "…") {
				if !strings.Contains(printed, strings.TrimSpace(part)) {
					t.Errorf("the page shows %q, which its commands did not print", strings.TrimSpace(part))
				}
			}
		}
	}
}
