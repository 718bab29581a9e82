package standin

import (
	"k8s.io/kubernetes/pkg/kubelet"
	utilfs "k8s.io/kubernetes/pkg/util/filesystem"

	"example.com/simrun/model/real/internal/node/private"
)

// skipSyncs has checkpoints written without waiting for the host's disk. No fault loses
// what has not been flushed, and each flush takes longer than many virtual seconds.
func skipSyncs(k *kubelet.Kubelet) {
	for _, state := range [...][2]string{{"allocationManager", "allocated"}, {"containerRuntime", "actuatedState"}} {
		files := private.Field[utilfs.Filesystem](k, state[0], state[1], "checkpointManager", "store", "filesystem")
		*files = unsyncedFiles{*files}
	}
}

type unsyncedFiles struct{ utilfs.Filesystem }

func (u unsyncedFiles) TempFile(dir, prefix string) (utilfs.File, error) {
	file, err := u.Filesystem.TempFile(dir, prefix)
	return unsyncedFile{file}, err
}

type unsyncedFile struct{ utilfs.File }

func (unsyncedFile) Sync() error { return nil }
