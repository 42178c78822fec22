package web_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"ridesim/cmd/ridesim/cli"
	"ridesim/internal/testkit"
	"ridesim/internal/web/portrait"
	"ridesim/replay"
)

// get sends a request with headers given as name, value, name, value.
func get(t testing.TB, url string, headers ...string) (*http.Response, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	testkit.OK(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	testkit.OK(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	testkit.OK(t, err)
	return response, string(body)
}

func fetch[T any](t testing.TB, url string) (answer T) {
	t.Helper()
	response, body := get(t, url)
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s: %s", url, response.Status, body)
	}
	testkit.OK(t, json.Unmarshal([]byte(body), &answer))
	return answer
}

// finalOverview waits until the server has replayed all of a complete log.
func finalOverview(t testing.TB, site string) portrait.Portrait {
	t.Helper()
	for end := time.Now().Add(patience); fetch[struct{ State string }](t, site+"api/overview").State != "complete"; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatal("the overview is never complete")
		}
	}
	return fetch[portrait.Portrait](t, site+"api/overview")
}

func TestOnlyTheServersOwnPagesAreAnswered(t *testing.T) {
	log := smallLog(t, "--days", "1")
	local := start(t, "serve", log)
	published := strings.Replace(start(t, "serve", log, "--listen", "0.0.0.0:0"), "localhost", "127.0.0.1", 1)
	for _, c := range []struct {
		url     string
		headers []string
		want    int
	}{
		{local, nil, 200},
		{local, []string{"Host", "LOCALHOST:9"}, 200},
		{local, []string{"Host", "[::1]:9"}, 200},
		{local, []string{"Host", "elsewhere.example"}, 403},
		{local, []string{"Host", "localhost.elsewhere.example:9"}, 403},
		{local, []string{"Host", "192.0.2.1:9"}, 403},
		{local + "api/run", []string{"Origin", strings.TrimSuffix(local, "/")}, 200},
		{local + "api/run", []string{"Origin", "http://elsewhere.example"}, 403},
		{local + "api/run", []string{"Origin", "http://127.0.0.1:9"}, 403},
		{local + "api/run", []string{"Origin", "null"}, 403},
		{local + "api/run", []string{"Sec-Fetch-Site", "cross-site"}, 403},
		{local, []string{"Sec-Fetch-Site", "cross-site"}, 200},
		{published + "api/run", []string{"Host", "localhost:9", "Origin", "http://localhost:9"}, 200},
		{published, []string{"Host", "192.0.2.1:9"}, 200},
		{published, []string{"Host", "elsewhere.example"}, 403},
	} {
		response, body := get(t, c.url, c.headers...)
		if response.StatusCode != c.want || !strings.HasPrefix(response.Header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s with %q: %s, want %d under a strict policy: %.80s", c.url, c.headers, response.Status, c.want, body)
		}
	}
}

func TestABadParameterGetsA400ThatSaysWhy(t *testing.T) {
	site := start(t, "serve", smallLog(t, "--days", "2", "--set", "adoption=0.5"))
	for query, want := range map[string]string{
		"run?x=1":                                `unexpected parameter "x"`,
		"traffic":                                "day must be given once",
		"traffic?day=1&day=2":                    "day must be given once",
		"traffic?day=%zz":                        "invalid URL escape",
		"traffic?day=1.5":                        "must be a whole number",
		"traffic?day=3":                          "days 1 to 2",
		"driver?driver=0&day=1":                  "drivers 1 to 40",
		"worth?day=1&driver=40":                  "has no Q-table",
		"highlights?day=0":                       "days 1 to 2",
		"find?zone=Indranagar":                   "nearest names",
		"find?time=25:00":                        "time of day",
		"shift?driver=41&day=1":                  "drivers 1 to 40",
		"blame?decision=7":                       "DRIVER.DAY.N",
		"blame?decision=1.1.9999":                "has decisions 1.1.1 to",
		"blame?decision=40.1.1":                  "no Q-table",
		"fork?decision=1.1.1":                    "futures must be given",
		"fork?decision=1.1.1&futures=1001":       "from 0 to 1000",
		"fork?decision=1.1.1&futures=0&verb=fly": "not an action",
		"fork?decision=1.1.1&futures=0&verb=go&zone=65537":  "from 0 to 244",
		"fork?decision=1.1.1&futures=0&verb=take&offer=300": "offer",
	} {
		response, body := get(t, site+"api/"+query)
		var refusal struct{ Error string }
		if json.Unmarshal([]byte(body), &refusal) != nil || response.StatusCode != 400 || !strings.Contains(refusal.Error, want) {
			t.Errorf("%s: %s: %.200s, want 400 with %q", query, response.Status, body, want)
		}
	}
}

func TestTheAPIAnswersAsTheCommandLineDoes(t *testing.T) {
	for _, policy := range []string{"q", "q:pooled=true"} {
		log := smallLog(t, "--days", "3", "--policy", policy)
		site := start(t, "serve", log)
		finalOverview(t, site)
		for query, args := range map[string][]string{
			"shift?driver=5&day=3":                    {"shift", log, "--driver", "5", "--day", "3"},
			"blame?decision=5.3.1&against=best":       {"blame", log, "--decision", "5.3.1", "--against", "best"},
			"fork?decision=5.3.1&verb=wait&futures=2": {"fork", log, "--decision", "5.3.1", "--decline", "--futures", "2"},
			"highlights?day=3":                        {"shift", log, "--limit", "6"},
		} {
			answer := fetch[map[string]any](t, site+"api/"+query)
			if delete(answer, "command"); !reflect.DeepEqual(answer, ridesim[map[string]any](t, args...)) {
				t.Errorf("on %s, %s differs from ridesim %v", policy, query, args)
			}
		}
	}
}

func TestEveryDaysHighlightsAreThoseOfTheCommandLine(t *testing.T) {
	for _, flags := range [][]string{{"--set", "adoption=0.5"}, {"--policy", "q:pooled=true"}, {"--policy", "stay"}} {
		log := filepath.Join(t.TempDir(), "live.ridelog")
		live := start(t, "run", append([]string{"--serve", "--drivers", "40", "--days", "4", "--log", log}, flags...)...)
		finalOverview(t, live)
		stored := start(t, "serve", smallLog(t, append([]string{"--days", "4"}, flags...)...))
		for _, day := range []string{"4", "1", "2", "3"} {
			want := ridesim[map[string]any](t, "shift", log, "--day", day, "--limit", "6")
			for _, site := range []string{stored, live} {
				if got := fetch[map[string]any](t, site+"api/highlights?day="+day); !reflect.DeepEqual(got, want) {
					t.Errorf("with %v, day %s is %v, want %v", flags, day, got, want)
				}
			}
		}
	}
}

func TestRunGoesOnServingAndLetsOthersReadItsLog(t *testing.T) {
	log := filepath.Join(t.TempDir(), "live.ridelog")
	site := start(t, "run", "--serve", "--drivers", "20", "--days", "3", "--log", log)
	if served, replayed := finalOverview(t, site).Digest, ridesim[replay.Summary](t, "replay", log).Digest; served != replayed {
		t.Errorf("it serves %s, and the log replays to %s", served, replayed)
	}
	if shift := fetch[replay.Shift](t, site+"api/shift?driver=1&day=3"); len(shift.Decisions) == 0 {
		t.Error("the shift is empty")
	}
}

func TestCommandsRefuseBeforeAnyWork(t *testing.T) {
	log, unborn := smallLog(t, "--days", "1"), filepath.Join(t.TempDir(), "unborn.ridelog")
	taken := strings.Trim(strings.TrimPrefix(start(t, "serve", log), "http://"), "/")
	before, err := os.ReadFile(log)
	testkit.OK(t, err)
	for _, c := range []struct {
		code int
		want string
		args []string
	}{
		{2, "a host and a port", []string{"serve", log, "--listen", "8080"}},
		{1, "picks a free port", []string{"run", "--serve", "--listen", taken, "--log", unborn}},
		{2, "needs --serve", []string{"run", "--listen", taken, "--log", unborn}},
		{1, "exists", []string{"report", log, "--out", log}},
		{1, "exists", []string{"compare", "--html", log}},
	} {
		var out, errs bytes.Buffer
		if code := cli.Execute(t.Context(), c.args, &out, &errs); code != c.code || out.Len() > 0 || !strings.Contains(errs.String(), c.want) {
			t.Errorf("ridesim %v: exit %d with %q, want %d with %q", c.args, code, &errs, c.code, c.want)
		}
	}
	if after, _ := os.ReadFile(log); !bytes.Equal(before, after) {
		t.Error("the log was overwritten")
	}
	if _, err := os.Stat(unborn); err == nil {
		t.Error("a refused run left a log")
	}
}
