package main

import "os"

// peakResident is not known: Windows reports no memory with a process's exit.
func peakResident(*os.ProcessState) int64 { return 0 }
