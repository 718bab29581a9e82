# A namespaced kind with both subresources, defaults, rules and two versions.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.test.example.com
spec:
  group: test.example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      selectableFields: &selectable
        - jsonPath: .spec.colour
      subresources: &subresources
        status: {}
        scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}
      schema: &schema
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              default: {size: 1, colour: red}
              x-kubernetes-validations:
                - {rule: "self.colour != 'blue' || self.size < 4", message: blue widgets are small}
              properties:
                size: {type: integer, minimum: 0, default: 1}
                colour: {type: string, enum: [red, green, blue], default: red}
                serial:
                  type: string
                  maxLength: 20
                  x-kubernetes-validations:
                    - {rule: self == oldSelf, message: the serial is fixed}
                tags: {type: array, items: {type: string}}
                parts:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      count: {type: integer, default: 1}
            status:
              type: object
              properties:
                size: {type: integer}
                phase: {type: string}
    - name: v1beta1
      served: true
      storage: false
      selectableFields: *selectable
      subresources: *subresources
      schema: *schema
