package sandbox

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// auditArchitectures lists the little-endian systems on which clone takes its flags first, by GOARCH.
var auditArchitectures = map[string]uint32{
	"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64, "riscv64": unix.AUDIT_ARCH_RISCV64,
}

// The fields of struct seccomp_data.
var (
	loadSyscallNumber = bpf.LoadAbsolute{Off: 0, Size: 4}
	loadArchitecture  = bpf.LoadAbsolute{Off: 4, Size: 4}
	loadFirstArgument = bpf.LoadAbsolute{Off: 16, Size: 4}
)

// writeSeccompFilter writes the filter for what namespaces do not isolate: the kernel's keyring, sockets to a virtual
// machine's host, and new user namespaces, which bubblewrap itself can disable only from 0.8.
func writeSeccompFilter(path string) error {
	architecture, isKnown := auditArchitectures[runtime.GOARCH]
	if !isKnown {
		return fmt.Errorf("there is no system call filter for the architecture %s", runtime.GOARCH)
	}
	const x32SyscallBit = 0x40000000
	reportMissing := bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)}
	program := []bpf.Instruction{
		loadArchitecture,
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: architecture, SkipTrue: 1},
		reportMissing,
		loadSyscallNumber,
		bpf.JumpIf{Cond: bpf.JumpBitsSet, Val: x32SyscallBit, SkipFalse: 1},
		reportMissing,
	}
	// A filter cannot inspect the arguments of the last two. Their callers fall back to older system calls.
	for _, number := range []uint32{
		unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_CLONE3, unix.SYS_IO_URING_SETUP,
	} {
		program = append(program, bpf.JumpIf{Cond: bpf.JumpEqual, Val: number, SkipFalse: 1}, reportMissing)
	}
	program = appendArgumentCheck(program, unix.SYS_SOCKET, bpf.JumpEqual, unix.AF_VSOCK)
	program = appendArgumentCheck(program, unix.SYS_CLONE, bpf.JumpBitsSet, unix.CLONE_NEWUSER)
	program = appendArgumentCheck(program, unix.SYS_UNSHARE, bpf.JumpBitsSet, unix.CLONE_NEWUSER)
	instructions, err := bpf.Assemble(append(program, bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}))
	if err != nil {
		return err
	}
	data, err := binary.Append(nil, binary.NativeEndian, instructions)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// appendArgumentCheck makes the system call number fail with EPERM if its first argument passes test against value.
func appendArgumentCheck(program []bpf.Instruction, number uint32, test bpf.JumpTest, value uint32) []bpf.Instruction {
	return append(program,
		loadSyscallNumber, bpf.JumpIf{Cond: bpf.JumpEqual, Val: number, SkipFalse: 3},
		loadFirstArgument, bpf.JumpIf{Cond: test, Val: value, SkipFalse: 1},
		bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)})
}
