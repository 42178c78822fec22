//go:build linux || darwin

package journal

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"ridesim/internal/testkit"
)

const crashing = sample(5000)

// TestMain lets the test binary be a writer that a test kills or starves.
func TestMain(m *testing.M) {
	path := os.Getenv("JOURNAL_TEST_WRITE")
	if path == "" {
		m.Run()
		return
	}
	if limit, _ := strconv.ParseUint(os.Getenv("JOURNAL_TEST_LIMIT"), 10, 64); limit > 0 {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit}); err != nil {
			panic(err)
		}
	}
	fmt.Println(0)
	l, err := Create(path, testHeader)
	for err == nil && l.Days() < 1000 {
		if err = crashing.extend(l, l.Days()+3, false); err == nil {
			err = l.Flush()
		}
		fmt.Println(l.Days())
	}
	if l != nil && (l.Finish() != err || l.Close() != err) {
		err = errors.New("the write error was forgotten")
	}
	fmt.Fprint(os.Stderr, err)
	syscall.Exit(0) // without writing coverage files, which the limit would refuse
}

// writer prints 0 when it starts, then each count of days that is durable.
func writer(path string, limit int) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "JOURNAL_TEST_WRITE="+path, fmt.Sprint("JOURNAL_TEST_LIMIT=", limit))
	return cmd
}

// wantResumable returns the days that a stopped writer left, or -1 for no file.
func wantResumable(t *testing.T, path string, output []byte) int {
	t.Helper()
	promised := 0
	for count := range strings.FieldsSeq(string(output)) {
		promised, _ = strconv.Atoi(count)
	}
	l, err := Resume(path)
	if errors.Is(err, fs.ErrNotExist) && promised == 0 {
		return -1
	}
	testkit.OK(t, err)
	days := l.Days()
	if days < promised || l.Complete() {
		t.Fatalf("%d days after %d were promised, complete %v", days, promised, l.Complete())
	}
	testkit.OK(t, errors.Join(crashing.extend(l, days+2, true), l.Finish(), l.Close()))
	testkit.OK(t, crashing.compare(opened(t, Open, path)))
	return days
}

func TestKill(t *testing.T) {
	var left []int
	for i := range 40 {
		path := filepath.Join(t.TempDir(), "run.db")
		cmd := writer(path, 0)
		pipe, err := cmd.StdoutPipe()
		testkit.OK(t, errors.Join(err, cmd.Start()))
		output := bufio.NewReader(pipe)
		_, err = output.Peek(1)
		testkit.OK(t, err)
		time.Sleep(time.Duration(i*i) * 20 * time.Microsecond)
		testkit.OK(t, cmd.Process.Kill())
		said, _ := io.ReadAll(output)
		_ = cmd.Wait() // it was killed
		left = append(left, wantResumable(t, path, said))
	}
	t.Log("days left:", left)
}

func TestFullDisk(t *testing.T) {
	for _, limit := range []int{100, 20_000, 50_000, 100_000, 333_333, 1 << 20} {
		dir := t.TempDir()
		path := filepath.Join(dir, "run.db")
		var complaint strings.Builder
		cmd := writer(path, limit)
		cmd.Stderr = &complaint
		said, err := cmd.Output()
		testkit.OK(t, err)
		err = errors.New(complaint.String())
		wantError(t, err, path, "file too large")
		if days := wantResumable(t, path, said); days >= 0 {
			wantError(t, err, path, fmt.Sprintf("safe up to day %d:", days))
		} else if files, _ := os.ReadDir(dir); len(files) > 0 {
			t.Errorf("left %v", files)
		}
	}
}

func TestPipeIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.db")
	testkit.OK(t, syscall.Mkfifo(path, 0o666))
	_, err := Open(path)
	wantError(t, err, path, "not a regular file")
}
