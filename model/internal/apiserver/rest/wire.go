package rest

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"

	"example.com/simrun/model/internal/apiserver/api"
)

// This file turns objects into the bytes that a client asked for, and back.

var partialType = metav1.TypeMeta{APIVersion: "meta.k8s.io/v1", Kind: "PartialObjectMetadata"}

// message is any part of a built-in kind.
type message interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

func marshal(m message) []byte {
	data, err := m.Marshal()
	must(err)
	return data
}

// sameOnWire compares as the real server does before it writes to etcd.
func sameOnWire(a, b message) bool { return bytes.Equal(marshal(a), marshal(b)) }

// alike reports whether two objects of one kind would be stored alike.
func alike(a, b Object) bool {
	if typed, builtIn := a.(message); builtIn {
		return sameOnWire(typed, b.(message))
	}
	return reflect.DeepEqual(a, b)
}

func jsonOf(object Object) []byte {
	if doc, ok := object.(*document); ok {
		return encode(doc.Object)
	}
	return encode(object)
}

func protobufCodec() *protobuf.Serializer {
	return protobuf.NewSerializer(builtInScheme(), builtInScheme())
}

func protobufOf(object runtime.Object) []byte {
	data, err := runtime.Encode(protobufCodec(), object)
	must(err)
	return data
}

// decodeProtobuf reads a message into a built-in type, and gives that the kind which
// the envelope names. Every kind begins with its metadata, so each can be read as a
// PartialObjectMetadata.
func decodeProtobuf(data []byte, into runtime.Object) error {
	var envelope runtime.Unknown
	_, gvk, err := protobufCodec().Decode(data, nil, &envelope)
	if err != nil {
		return err
	}
	err = into.(message).Unmarshal(envelope.Raw)
	into.GetObjectKind().SetGroupVersionKind(*gvk)
	return err
}

func protobufToJSON(body []byte) ([]byte, error) {
	object, gvk, err := protobufCodec().Decode(body, nil, nil)
	if err != nil {
		return nil, err
	}
	object.GetObjectKind().SetGroupVersionKind(*gvk)
	return encode(object), nil
}

func (v *rendering) asJSON() []byte {
	if v.json == nil {
		v.json = jsonOf(v.object)
	}
	return v.json
}

func (v *rendering) asProtobuf() []byte {
	if v.protobuf == nil {
		v.protobuf = protobufOf(v.object)
	}
	return v.protobuf
}

// replyType is the media type of what shape returns.
func (r *Request) replyType() string {
	if r.protobufReply {
		return runtime.ContentTypeProtobuf
	}
	return runtime.ContentTypeJSON
}

func (r *Request) itemType() metav1.TypeMeta {
	if r.metadataOnly {
		return partialType
	}
	return metav1.TypeMeta{APIVersion: r.resource.apiVersion(), Kind: r.resource.gvk.Kind}
}

// shape is an object as the client asked for it.
func (r *Request) shape(v *rendering) []byte {
	switch {
	case r.protobufReply:
		return v.asProtobuf()
	case !r.metadataOnly:
		return v.asJSON()
	}
	var partial metav1.PartialObjectMetadata
	mustDecode(v.asJSON(), &partial)
	partial.TypeMeta = partialType
	return encode(partial)
}

func (r *Request) shapeList(items []*rendering, version api.Version) []byte {
	if r.protobufReply {
		return protobufOf(r.resource.listOf(items, version))
	}
	shaped, t := make([][]byte, len(items)), r.itemType()
	for i, item := range items {
		shaped[i] = r.shape(item)
	}
	return fmt.Appendf(nil, `{"kind":%q,"apiVersion":%q,"metadata":{"resourceVersion":"%d"},"items":[%s]}`,
		t.Kind+"List", t.APIVersion, version, bytes.Join(shaped, []byte(",")))
}

// listOf is the list type of a built-in kind.
func (r *resource) listOf(items []*rendering, version api.Version) runtime.Object {
	gvk := r.gvk.GroupVersion().WithKind(r.gvk.Kind + "List")
	list, err := builtInScheme().New(gvk)
	objects := make([]runtime.Object, len(items))
	for i, item := range items {
		objects[i] = item.object
	}
	must(errors.Join(err, meta.SetList(list, objects)))
	list.GetObjectKind().SetGroupVersionKind(gvk)
	list.(metav1.ListInterface).SetResourceVersion(versionText(version))
	return list
}
