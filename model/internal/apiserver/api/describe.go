package api

import "fmt"

// Describe puts an object in the words in which beliefs and the truth are set
// side by side. It is empty for nil.
func Describe(object Object) string {
	var text string
	switch o := object.(type) {
	case nil:
		return ""
	case *Pod:
		text = "wanted, image " + o.Template.Image
		if o.Status.Phase == Failed {
			text = "failed"
		}
	case *ReplicaSet:
		text = fmt.Sprintf("replicas %d, %d available", o.Replicas, o.Status.Available)
	case *Deployment:
		text = fmt.Sprintf("replicas %d, image %s", o.Spec.Replicas, o.Spec.Template.Image)
	case *Service:
		text = fmt.Sprintf("%s on port %d", o.Type, o.Port)
	default:
		text = "exists"
	}
	if object.Metadata().Deleting() {
		return "being deleted"
	}
	return text
}
