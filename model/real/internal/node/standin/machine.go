package standin

import (
	"cmp"

	cadvisorapi "github.com/google/cadvisor/lib/model"
	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/klog/v2"
	cadvisortesting "k8s.io/kubernetes/pkg/kubelet/cadvisor/testing"
	"k8s.io/kubernetes/pkg/kubelet/cm"
	"k8s.io/kubernetes/pkg/kubelet/cm/resourceupdates"

	"example.com/simrun/scenarios/spec"
)

// What a machine has of a resource that the scenario leaves unlimited.
const (
	plentyOfMilliCPU = 1_000_000_000
	plentyOfBytes    = 1 << 50
)

// Size is how much a machine holds. A zero in Resources is no limit.
type Size struct {
	spec.Resources
	Pods int
}

func (s *Size) milliCPU() int64 { return cmp.Or(s.MilliCPU, plentyOfMilliCPU) }
func (s *Size) memory() int64   { return cmp.Or(s.Memory, plentyOfBytes) }

// Advisor stands for cAdvisor.
type Advisor struct {
	cadvisortesting.Fake
	Size   *Size
	BootID string
}

// MachineInfo gives the size at the kubelet's start, in whole cores.
func (a *Advisor) MachineInfo(klog.Logger) (*cadvisorapi.MachineInfo, error) {
	return &cadvisorapi.MachineInfo{NumCores: int((a.Size.milliCPU() + 999) / 1000), MemoryCapacity: uint64(a.Size.memory()), BootID: a.BootID}, nil
}

// ContainerManager stands for the manager of cgroups and devices.
type ContainerManager struct {
	cm.ContainerManager
	Size *Size
	// News is one of the sync loop's inputs.
	News chan resourceupdates.Update
	// Selecting is called by the sync loop each time that it is about to wait for its inputs.
	Selecting func()
}

// GetDevicePluginResourceCapacity gives the size as it is now, to the millicore. The
// kubelet asks at each status update, and lets the answer override cAdvisor's.
func (m *ContainerManager) GetDevicePluginResourceCapacity(klog.Logger) (capacity, allocatable v1.ResourceList, removed []string) {
	size := v1.ResourceList{
		v1.ResourceCPU:              *resource.NewMilliQuantity(m.Size.milliCPU(), resource.DecimalSI),
		v1.ResourceMemory:           *resource.NewQuantity(m.Size.memory(), resource.BinarySI),
		v1.ResourcePods:             *resource.NewQuantity(int64(m.Size.Pods), resource.DecimalSI),
		v1.ResourceEphemeralStorage: *resource.NewQuantity(plentyOfBytes, resource.BinarySI),
	}
	return size, size, nil
}

// Updates implements [cm.ContainerManager].
func (m *ContainerManager) Updates() <-chan resourceupdates.Update {
	m.Selecting()
	return m.News
}

// NewPodContainerManager implements [cm.ContainerManager].
func (m *ContainerManager) NewPodContainerManager() cm.PodContainerManager {
	return podCgroups{m.ContainerManager.NewPodContainerManager()}
}

// podCgroups gives each pod the share of CPU that it asks for, and lets every resize in place succeed.
type podCgroups struct{ cm.PodContainerManager }

func (podCgroups) GetPodCgroupConfig(pod *v1.Pod, _ v1.ResourceName) (*cm.ResourceConfig, error) {
	requests := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
	shares := cm.MilliCPUToShares(requests.Cpu().MilliValue())
	return &cm.ResourceConfig{Memory: new(int64(-1)), CPUShares: &shares, CPUQuota: new(int64(-1)), CPUPeriod: new(uint64(cm.QuotaPeriod))}, nil
}

func (podCgroups) SetPodCgroupConfig(klog.Logger, *v1.Pod, *cm.ResourceConfig) error { return nil }

// StartupTracker keeps no metrics of a node's start. The real one reads the host's boot time.
type StartupTracker struct{}

// RecordAttemptRegisterNode does nothing.
func (StartupTracker) RecordAttemptRegisterNode() {}

// RecordRegisteredNewNode does nothing.
func (StartupTracker) RecordRegisteredNewNode() {}

// RecordNodeReady does nothing.
func (StartupTracker) RecordNodeReady() {}
