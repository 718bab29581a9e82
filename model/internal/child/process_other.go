//go:build !linux

package child

import "syscall"

// simrun-real builds only for Linux, so these need only compile.

func attributes() *syscall.SysProcAttr { return nil }

func resident(int) int64 { return 0 }
