//go:build !linux

package cli

// adviseHugePages changes nothing here: see tune_linux.go.
func adviseHugePages([]byte) {}
