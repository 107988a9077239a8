package main

import (
	"os"
	"syscall"
)

func peakBytes(ended *os.ProcessState) int64 {
	if usage, ok := ended.SysUsage().(*syscall.Rusage); ok {
		return int64(usage.Maxrss) << 10 //nolint:unconvert // It has 32 bits on some machines.
	}
	return 0
}
