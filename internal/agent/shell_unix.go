//go:build unix

package agent

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// shell returns a command that leads a process group of its own, so that all that it starts can be ended.
func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

func killTree(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGKILL) }
