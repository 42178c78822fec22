package cli

import (
	"os"
	"regexp"
	"strconv"
	"testing"
)

func TestABusyFleetsHeapAsksForHugePages(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil || os.Getpagesize() > 8<<10 {
		t.Skip("this kernel would refuse the advice")
	}
	readyHeap(busyFleet)
	maps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	advised := 0
	for _, m := range regexp.MustCompile(`(?s)\nSize: +(\d+) kB.*?VmFlags:([^\n]*)`).FindAllStringSubmatch(string(maps), -1) {
		if kilobytes, _ := strconv.Atoi(m[1]); regexp.MustCompile(`\bhg\b`).MatchString(m[2]) {
			advised += kilobytes << 10
		}
	}
	if want := firstHeap + busyFleet*tableBytes; advised < want {
		t.Errorf("%d bytes are advised, not %d", advised, want)
	}
}
