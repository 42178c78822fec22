//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakResident is in bytes. Linux starts a child's figure from its parent's, so the bench must stay small.
func peakResident(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
