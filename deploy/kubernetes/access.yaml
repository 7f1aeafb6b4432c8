apiVersion: v1
kind: Namespace
metadata:
  name: proofload
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# Nodes and the coordinator find the nodes by the service's endpoints, and may do nothing else.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: proofload
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: proofload
rules:
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: proofload
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: proofload}
subjects:
  - {kind: ServiceAccount, name: proofload}
---
# A node runs the code that it is sent. Besides the keys, only Proofload's own pods can reach one.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: proofload
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: proofload}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: proofload}
      ports: [{port: 7400}, {port: 7401}]
