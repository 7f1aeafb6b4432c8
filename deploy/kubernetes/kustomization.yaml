apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: proofload
resources: [access.yaml, nodes.yaml, coordinator.yaml]
images:
  - name: proofload
    newName: registry.example.com/proofload  # Where you pushed the image.
    newTag: "0.1.0"
