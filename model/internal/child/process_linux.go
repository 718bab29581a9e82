package child

import (
	"fmt"
	"os"
	"syscall"
)

// attributes tie a child to its parent's life, but keep the terminal's interrupt from
// it: an interrupted parent may still want a run.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: orphaned, Setpgid: true}
}

// resident is the bytes of memory that a process holds, or zero if it has ended.
func resident(pid int) int64 {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	var size, pages int64
	_, _ = fmt.Sscan(string(text), &size, &pages)
	return pages * int64(os.Getpagesize())
}
