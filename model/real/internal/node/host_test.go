package node_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The system calls that a run may make. Any other is a finding, so that one which a new
// Kubernetes brings is looked at.
var (
	// inward touch only the process itself, or what it has already opened.
	inward = strings.Fields(`arch_prctl brk clock_gettime close epoll_create1 epoll_ctl epoll_pwait eventfd2 exit exit_group
		fchmod fcntl fstat fsync futex getcwd getdents64 geteuid getpid getppid getrandom gettid getuid lseek madvise mmap munmap
		nanosleep prctl pread64 prlimit64 read restart_syscall rt_sigaction rt_sigprocmask rt_sigreturn sched_getaffinity
		sched_yield sigaltstack sysinfo tgkill uname write`)
	looking  = strings.Fields("faccessat faccessat2 newfstatat readlinkat statfs")
	changing = strings.Fields("chdir fchmodat mkdirat renameat renameat2 unlinkat")
)

// hostReads is all that a run may look at outside its folder, once it is in that. None of
// it changes a trace: see docs/real-kubelet.md.
var hostReads = strings.Fields(`/dev /dev/null /proc/stat /proc/sys/kernel/osrelease
	/sys/kernel/security/apparmor /sbin/apparmor_parser /sys/module/apparmor/parameters/enabled`)

var (
	callPattern = regexp.MustCompile(`^\d+\s+(\w+)\((.*)`)
	// pathPattern finds a path, and the folder that strace -y says it is relative to.
	pathPattern = regexp.MustCompile(`(?:<([^>]*)>, )?"([^"]*)"`)
	writeFlags  = regexp.MustCompile(`O_WRONLY|O_RDWR|O_CREAT|O_TRUNC`)
)

// trespasses picks from strace's output the calls that reach beyond a run's folder.
func trespasses(trace, dir string) (found []string) {
	started, entered := false, false
	for line := range strings.Lines(trace) {
		call := callPattern.FindStringSubmatch(line)
		if call == nil {
			continue
		}
		name, outside := call[1], pathsOutside(call[2], dir)
		allowed := slices.Contains(inward, name)
		switch {
		case name == "execve":
			allowed, started = !started, true
		case name == "clone":
			allowed = strings.Contains(line, "CLONE_THREAD")
		case slices.Contains(changing, name), name == "openat" && writeFlags.MatchString(line):
			allowed, entered = len(outside) == 0, entered || name == "chdir"
		case name == "readlinkat":
			allowed = !entered || len(outside) == 0
		case slices.Contains(looking, name), name == "openat":
			// Before that, Go's runtime and some packages look at their own process.
			allowed = !entered || !slices.ContainsFunc(outside, func(path string) bool { return !slices.Contains(hostReads, path) })
		}
		if !allowed {
			found = append(found, line)
		}
	}
	return found
}

func pathsOutside(arguments, dir string) (outside []string) {
	for _, match := range pathPattern.FindAllStringSubmatch(arguments, -1) {
		path := strings.Replace(match[2], "/proc/self/cwd", dir, 1)
		if !filepath.IsAbs(path) {
			path = filepath.Join(match[1], path)
		}
		if !strings.HasPrefix(filepath.Clean(path)+"/", dir+"/") {
			outside = append(outside, path)
		}
	}
	return outside
}

// The scenario has kubelets with every source, the scheduler and controllers.
func TestARunTouchesNothingOfTheHost(t *testing.T) {
	_, err := exec.LookPath("strace")
	if err != nil && os.Getenv("SIMRUN_REQUIRE_STRACE") == "1" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip("no strace: put it on PATH")
	}
	for _, release := range []string{"1.34", "1.37"} {
		r, output := named(t, "demanding"), filepath.Join(t.TempDir(), "calls")
		r.Release = release
		r.Dir, err = filepath.EvalSymlinks(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		wantVerdict(t, r.play(t, "strace", "-f", "-y", "-o", output))
		trace, err := os.ReadFile(output)
		if err != nil || !strings.Contains(string(trace), "/manifests/") {
			t.Fatalf("strace did not see the kubelet read its manifests: %v", err)
		}
		if found := trespasses(string(trace), r.Dir); len(found) > 0 {
			t.Errorf("%s reached the host:\n%s", release, strings.Join(found, ""))
		}
	}
}

func TestTrespassesAreFound(t *testing.T) {
	const start = "1 execve(\"/bin/run\", [], 0) = 0\n1 chdir(\"/run/a\") = 0\n"
	for call, want := range map[string]int{
		`mkdirat(AT_FDCWD</run/a>, "/proc/self/cwd/node-1", 0700) = 0`:       0,
		`openat(AT_FDCWD</run/a>, "node-1/x", O_WRONLY|O_CREAT, 0600) = 3`:   0,
		`openat(AT_FDCWD</run/a>, "/proc/stat", O_RDONLY) = 3`:               0,
		`openat(AT_FDCWD</run/a>, "/proc/stat", O_RDWR) = 3`:                 1,
		`openat(AT_FDCWD</run/a>, "/etc/resolv.conf", O_RDONLY) = 3`:         1,
		`mkdirat(AT_FDCWD</run/a>, "/run/ab", 0700) = 0`:                     1,
		`unlinkat(4</var/log>, "containers", 0) = 0`:                         1,
		`renameat(AT_FDCWD</run/a>, "x", AT_FDCWD</run/a>, "../x") = 0`:      1,
		`socket(AF_NETLINK, SOCK_RAW, 0) = 3`:                                1,
		`inotify_init1(IN_CLOEXEC) = 3`:                                      1,
		`mount("tmpfs", "/run/a/x", "tmpfs", 0, NULL) = 0`:                   1,
		`execve("/usr/bin/getsubids", [], 0) = 0`:                            1,
		`clone(child_stack=NULL, flags=CLONE_VM|CLONE_VFORK|SIGCHLD) = 2`:    1,
		`fchownat(AT_FDCWD</run/a>, "node-1/volume", 0, 7, 0) = 0`:           1,
		`openat(AT_FDCWD</run/a>, "/proc/self/oom_score_adj", O_WRONLY) = 3`: 1,
	} {
		if got := len(trespasses(start+"1 "+call, "/run/a")); got != want {
			t.Errorf("%s: %d trespasses, want %d", call, got, want)
		}
	}
}
