package process

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a job object. Windows kills its processes when its last handle closes, including when this process exits.
type group struct {
	mu  sync.Mutex
	job windows.Handle // zero once released
}

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func startGroup(cmd *exec.Cmd) (*group, error) {
	// Start it suspended, so that it creates no child before it is in the job.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	g, err := resumeInNewJob(cmd.Process.Pid)
	if err != nil {
		_ = cmd.Process.Kill() // fails only if it has exited
		_ = cmd.Wait()         // reports the kill
	}
	return g, err
}

// resumeInNewJob assigns the suspended process pid to a new job, and resumes it.
func resumeInNewJob(pid int) (g *group, err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			windows.CloseHandle(job)
		}
	}()
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	defer pinPointer(&limits)()
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return nil, err
	}
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(access, false, uint32(pid))
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(process)
	if err := windows.AssignProcessToJobObject(job, process); err != nil {
		return nil, err
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return nil, fmt.Errorf("resume the process: %w", windows.NTStatus(status))
	}
	return &group{job: job}, nil
}

func (g *group) listMembers() []int {
	g.mu.Lock()
	defer g.mu.Unlock()
	list := new(struct { // JOBOBJECT_BASIC_PROCESS_ID_LIST
		assigned, listed uint32
		pids             [4096]uintptr
	})
	defer pinPointer(list)()
	if g.job != 0 { // on an error the list stays empty, and closing the job still kills the members
		_ = windows.QueryInformationJobObject(g.job, windows.JobObjectBasicProcessIdList, uintptr(unsafe.Pointer(list)),
			uint32(unsafe.Sizeof(*list)), nil)
	}
	pids := make([]int, list.listed)
	for i := range pids {
		pids[i] = int(list.pids[i])
	}
	return pids
}

// pinPointer prevents the value at pointer from moving while Windows has its address. The job functions take the
// address as an integer, which is not updated when the stack grows.
func pinPointer(pointer any) (unpin func()) {
	var pinner runtime.Pinner
	pinner.Pin(pointer)
	return pinner.Unpin
}

func (g *group) release() {
	g.mu.Lock()
	defer g.mu.Unlock()
	windows.CloseHandle(g.job)
	g.job = 0
}

func killProcess(pid int) { terminatePID(pid) }

// terminateProcess kills p, because Windows has no graceful signal for a process without a console.
// It fails only if p has exited.
func terminateProcess(p *os.Process) { _ = p.Kill() }
