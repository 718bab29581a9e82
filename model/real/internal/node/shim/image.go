package shim

import (
	"context"

	internalapi "k8s.io/cri-api/pkg/apis"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
	critesting "k8s.io/cri-api/pkg/apis/testing"
)

// imageUser is not root, so that a pod may ask for runAsNonRoot.
const imageUser = 65532

// images has every image already. It lists none, so that no node looks better for one.
type images struct {
	internalapi.ImageManagerService
	client *Client
}

// Images is the life's connection to the image service.
func (c *Client) Images() internalapi.ImageManagerService {
	return images{critesting.NewFakeImageService(), c}
}

func (i images) ImageStatus(ctx context.Context, image *runtimeapi.ImageSpec, _ bool) (*runtimeapi.ImageStatusResponse, error) {
	return read(ctx, i.client, func() (*runtimeapi.ImageStatusResponse, error) {
		return &runtimeapi.ImageStatusResponse{Image: &runtimeapi.Image{Id: image.Image, Size: 1, Uid: &runtimeapi.Int64Value{Value: imageUser}}}, nil
	})
}

func (i images) PullImage(ctx context.Context, image *runtimeapi.ImageSpec, _ *runtimeapi.AuthConfig, _ *runtimeapi.PodSandboxConfig) (string, error) {
	return image.Image, write(ctx, i.client, func() error { return nil })
}
