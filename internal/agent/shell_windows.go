package agent

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// shell spells the command line itself, because cmd.exe does not undo the usual quoting.
func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + command + `"`}
	return cmd
}

// killTree can find a process's children only while it lives.
func killTree(p *os.Process) error {
	if err := p.WithHandle(func(uintptr) {}); err != nil {
		return err // it has been waited for, and its id may be another's by now
	}
	return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(p.Pid)).Run()
}
