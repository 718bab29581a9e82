// Package standin has what takes the place of a machine around a kubelet, so that it
// neither changes the host nor behaves by what it finds there.
package standin

import (
	"sync"
	_ "unsafe" // For go:linkname.

	_ "github.com/moby/sys/userns"        // Has inUserNS.
	_ "github.com/opencontainers/cgroups" // Has the version of cgroups, and the huge pages.
	"github.com/opencontainers/selinux/go-selinux"
	"k8s.io/kubernetes/pkg/kubelet"
	_ "k8s.io/kubernetes/pkg/securitycontext" // Has maskedPaths.
)

//go:linkname inUserNS github.com/moby/sys/userns.inUserNS
var inUserNS func() bool

//go:linkname cgroupVersionOnce github.com/opencontainers/cgroups.isUnifiedOnce
var cgroupVersionOnce sync.Once

//go:linkname cgroupV2 github.com/opencontainers/cgroups.isUnified
var cgroupV2 bool

//go:linkname hugePagesOnce github.com/opencontainers/cgroups.initHPSOnce
var hugePagesOnce sync.Once

//go:linkname maskedPaths k8s.io/kubernetes/pkg/securitycontext.defaultMaskedPaths
var maskedPaths func() []string

// Here is the run's folder. The path is absolute, and yet the same text in every run.
const Here = "/proc/self/cwd"

// Host answers the questions that libraries ask of the host once for a whole program:
// it has cgroup v2, and no user namespace, huge pages or SELinux.
func Host() {
	inUserNS = func() bool { return false }
	cgroupVersionOnce.Do(func() {})
	cgroupV2 = true
	hugePagesOnce.Do(func() {})
	maskedPaths = func() []string { return nil } // It would list the processors.
	selinux.SetDisabled()
	kubelet.ContainerLogsDir = Here
}
