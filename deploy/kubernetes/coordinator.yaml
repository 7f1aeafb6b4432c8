# A place inside the cluster to give commands from. Its runs last as long as it does.
apiVersion: v1
kind: Pod
metadata:
  name: coordinator
  labels: {app.kubernetes.io/name: proofload, app.kubernetes.io/component: coordinator}
spec:
  serviceAccountName: proofload
  enableServiceLinks: false
  terminationGracePeriodSeconds: 1
  securityContext:
    runAsNonRoot: true
    runAsUser: 10001
    fsGroup: 10001
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: coordinator
      image: proofload
      command: [sleep, infinity]
      resources:
        requests: {cpu: 500m, memory: 1Gi}
        limits: {memory: 4Gi}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      volumeMounts:
        - {name: keys, mountPath: /keys, readOnly: true}
        - {name: work, mountPath: /work}
        - {name: tmp, mountPath: /tmp}
  volumes:
    - name: keys
      secret: {secretName: proofload-keys, defaultMode: 0440}
    - {name: work, emptyDir: {}}
    - {name: tmp, emptyDir: {}}
