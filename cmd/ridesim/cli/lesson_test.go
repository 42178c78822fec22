package cli

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLessonsGiveTheTextbookNumbers(t *testing.T) {
	var got []float64
	for _, e := range result[struct {
		Episodes []struct{ Q map[string]float64 }
	}](t, "lesson", "track").Episodes {
		got = append(got, e.Q["0,R"], e.Q["1,R"])
	}
	if want := "[-0.5 5 1.5 7.5 3.625 8.75 5.25 9.375]"; fmt.Sprint(got) != want {
		t.Errorf("the track gave %v, want %s", got, want)
	}
	if text := succeed(t, "lesson", "track", "--episodes", "3"); !strings.Contains(text, "3.625 = 2.25 + 2.25 − 0.5 − 0.25 − 0.125") {
		t.Errorf("the blame is missing from\n%s", text)
	}
	for flags, want := range map[string]string{
		"":                                 "[6.2171 7.0190 7.9100 8.9000 10.0000]",
		"--gamma 0.5":                      "[0.4375 ",
		"--gamma 0.99,0.5":                 "[9.2119 ",
		"--rewards -0.1,−0.1,-10,-0.1,10":  "[-1.8019 ",
		"--rewards -1 --rewards 10":        "[8.0000 ",
		"--rewards 10,10,10,10 --gamma 1.": "[40.0000 ",
	} {
		returns := result[struct{ Returns []float64 }](t, strings.Fields("lesson corridor "+flags)...).Returns
		if got := fmt.Sprintf("%.4f", returns); !strings.HasPrefix(got, want) {
			t.Errorf("the corridor with %q gave %s, want %s", flags, got, want)
		}
	}
}

func TestLessonsAreListedFitAScreenAndMatchTheManual(t *testing.T) {
	lessons := result[struct{ Lessons []struct{ Name string } }](t, "lesson").Lessons
	if len(lessons) != 4 {
		t.Fatalf("got %v", lessons)
	}
	printed := succeed(t, "lesson", "track", "--episodes", "3")
	for _, l := range lessons {
		printed += succeed(t, "lesson", l.Name)
	}
	for line := range strings.Lines(printed) {
		if utf8.RuneCountInString(line) > 100 {
			t.Errorf("this line is too long: %s", line)
		}
	}
	page, err := os.ReadFile("../../../docs/lessons.md")
	excerpts := regexp.MustCompile("(?s)```text\n(.*?)```").FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r", ""), -1)
	if err != nil || len(excerpts) < len(lessons) {
		t.Fatalf("the manual has %d excerpts: %v", len(excerpts), err)
	}
	for _, excerpt := range excerpts {
		if !strings.Contains(printed, excerpt[1]) {
			t.Errorf("no lesson prints\n%s", excerpt[1])
		}
	}
}

func TestLessonsRefuseBadSettings(t *testing.T) {
	for flags, want := range map[string]string{
		"maze":                            "choose from track",
		"track --episodes 0":              "--episodes",
		"explore --episodes 1000000":      "--episodes",
		"track --alpha 1.5":               "--alpha",
		"corridor --gamma NaN":            "--gamma",
		"corridor --gamma 0.9,,0.5":       "not a number",
		"corridor --gamma 1,1,1,1,1,1,1":  "1 to 6",
		"corridor --rewards 1,Inf":        "--rewards",
		"explore --epsilon -0.1":          "--epsilon",
		"explore --rewards 1,2":           "3 numbers",
		"track --gamma 1 --rewards 0,10":  "for ever",
		"indiranagar --gamma 0":           "--gamma",
		"indiranagar --rewards 1":         "unknown flag",
		"track --epsilon 0.1 --seed many": "--seed",
	} {
		refuse(t, 2, want, strings.Fields("lesson "+flags)...)
	}
}

func TestLessonsSurviveExtremeSettings(t *testing.T) {
	for _, flags := range []string{
		"track --episodes 1 --alpha 0 --gamma 0", "track --epsilon 1 --episodes 30 --rewards 1e6,-1e6", "corridor --rewards 0 --episodes 1",
		"explore --episodes 1 --rewards 0,0,0 --epsilon 0",
	} {
		args := strings.Fields("lesson " + flags)
		if text := succeed(t, args...); strings.Contains(text, "NaN") || strings.Contains(text, "%!") || len(result[map[string]any](t, args...)) == 0 {
			t.Errorf("%s printed\n%s", flags, text)
		}
	}
}
