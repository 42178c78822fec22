package cli

import "syscall"

// adviseHugePages asks for huge pages, which Go's runtime does not. The advice
// outlasts the slice. A kernel may refuse it, and then nothing changes.
func adviseHugePages(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
