package term

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestSpelling(t *testing.T) {
	for _, c := range [][2]string{
		{Money("₹", 1234.4, 0), "₹1,234"},
		{Money("₹", -12.5, 2), "-₹12.50"},
		{Money("₹", -0.001, 2), "₹0.00"},
		{Money("", 1e6, 1), "1,000,000.0"},
		{Money("EUR", 3, 0), "EUR 3"},
		{Money("$", math.NaN(), 0), "n/a"},
		{SignedMoney("$", 2, 0), "+$2"},
		{SignedMoney("$", -2, 0), "-$2"},
		{SignedMoney("$", 0.2, 0), "$0"},
		{Count(-1234567), "-1,234,567"},
		{Count(uint64(math.MaxUint64)), "18,446,744,073,709,551,615"},
		{Percent(0.875), "87.5%"},
		{Percent(math.Inf(1)), "n/a"},
		{Bytes(999), "999 B"},
		{Bytes(1500), "1.5 kB"},
		{Bytes(999_999), "1.0 MB"},
		{Bytes(math.MaxInt64), "9.2 EB"},
		{Safe("a\x1b[2J\nb\u009b\u202e\xffಕ"), "a�[2J b���ಕ"},
		{Quote("runs/a-1.db"), "runs/a-1.db"},
		{Sparkline([]float64{0, 1, math.NaN(), 7}, 9), "▁▂ █"},
		{Sparkline([]float64{0, 2, 4, 4, 8, 8}, 3), "▁▄█"},
		{Sparkline([]float64{0.1, 0.1, 0.1, 0.1}, 2), "▁▁"},
		{Sparkline(nil, 9), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestQuoteSurvivesTheShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	for _, arg := range []string{"", "MG Road", "it's", "$HOME", "`echo x`", `a\b"`, "~", "*", "#1", "ಕ;"} {
		got, err := exec.Command("sh", "-c", "printf '<%s>' "+Quote(arg)+" end").Output()
		if err != nil || string(got) != "<"+arg+"><end>" {
			t.Errorf("%q came back as %q (%v)", arg, got, err)
		}
	}
}

func TestTable(t *testing.T) {
	table := NewTable(Left("zone"), Right("rides"), Left("note"))
	table.Row("東京都", "7", "a\nb")
	table.Row("e\u0301", "1,200")
	var out strings.Builder
	want := "zone    rides  note\n東京都      7  a b\ne\u0301       1,200\n"
	if err := table.Write(&out); err != nil || out.String() != want {
		t.Errorf("got (%v)\n%swant\n%s", err, &out, want)
	}
}

func TestProgressIsSilentOffATerminal(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	bar := Progress(file, "days", 2)
	bar.Add(1)
	bar.Close()
	if info, _ := file.Stat(); info.Size() != 0 {
		t.Errorf("wrote %d bytes", info.Size())
	}
}

func TestProgressClearsItself(t *testing.T) {
	for _, steps := range []int{0, 3, 10, 12} {
		var out bytes.Buffer
		bar := newBar(&out, "days", 10)
		var group sync.WaitGroup
		for range steps {
			group.Go(func() { bar.Add(1) })
		}
		group.Wait()
		bar.Close()
		bar.Close()
		var screen []rune
		for stroke := range strings.SplitSeq(out.String(), "\r") {
			over := []rune(stroke)
			screen = append(over, screen[min(len(over), len(screen)):]...)
		}
		if !strings.Contains(out.String(), "days") || strings.Trim(string(screen), " ") != "" {
			t.Errorf("after %d steps it wrote %q", steps, &out)
		}
	}
}

func TestClipCountsColumns(t *testing.T) {
	for text, want := range map[string]string{"Domlur": "Domlur", "Indiranagar": "Indir…", "東京都千代田区": "東京…", "a\tb": "a b"} {
		if got := Clip(text, 6); got != want {
			t.Errorf("Clip(%q, 6) = %q, want %q", text, got, want)
		}
	}
}
