package main

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// browse serves run.ridelog, and times what the pages ask for. Drawing it is the browser's work, and is not counted.
func (b *bench) browse(s size, about subject, timeEach func(...task) error) error {
	server, err := b.start(b.ridesimCommand("serve run.ridelog --listen 127.0.0.1:0"))
	if err != nil {
		return err
	}
	defer server.stop()
	site, err := server.await(server.stdout, `"(http://[^"]+)"`)
	if err != nil {
		return err
	}
	// The first paint has the days replayed so far, and the page asks again for the rest.
	var overview string
	for _, path := range []string{"", "api/run", "api/overview"} {
		if overview, err = b.get(site + path); err != nil {
			return err
		}
	}
	firstPaint := time.Since(server.began)
	for strings.Contains(overview, `"state":"replaying"`) {
		time.Sleep(20 * time.Millisecond)
		if overview, err = b.get(site + "api/overview"); err != nil {
			return err
		}
	}
	allDays := time.Since(server.began)

	click := func(format string, args ...any) trial {
		return func() (result, error) {
			began := time.Now()
			_, err := b.get(site + "api/" + fmt.Sprintf(format, args...))
			return result{cost: cost{wall: time.Since(began)}}, err
		}
	}
	known := func(c cost) trial { return func() (result, error) { return result{cost: c}, nil } }
	err = timeEach(
		task{"`serve`: start to first paint", known(cost{wall: firstPaint})},
		task{"`serve`: start to all days", known(cost{wall: allDays})},
		task{"click: a driver's curves", click("driver?driver=%d&day=%d", about.driver, about.day)},
		task{"click: the city on a day", click("traffic?day=%d", about.day)},
		task{"click: the fleet's learned values", click("worth?day=%d", about.day)},
		task{"click: a driver's learned values", click("worth?driver=%d&day=%d", about.driver, about.day)},
		task{"click: notable shifts, last day", click("highlights?day=%d", about.day)},
		task{"click: notable shifts, the day before", click("highlights?day=%d", about.day-1)},
		task{"click: a driver's notable shifts", click("highlights?driver=%d&day=%d", about.driver, about.day)},
		task{"click: find decisions", click("find?zone=%s&time=18:40", url.QueryEscape(about.zone))},
		task{"click: a shift", click("shift?driver=%d&day=%d", about.driver, about.day)},
		task{"click: blame", click("blame?decision=%s", about.decision)},
		task{"click: fork", click("fork?decision=%s&verb=wait&futures=%d", about.decision, s.futures)},
	)
	if err != nil {
		return err
	}
	return timeEach(task{"`serve`: all of the above", known(server.stop())})
}

func (b *bench) get(address string) (string, error) {
	request, err := http.NewRequestWithContext(b.ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %s", address, response.Status, body)
	}
	return string(body), err
}
