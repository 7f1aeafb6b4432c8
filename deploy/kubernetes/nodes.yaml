apiVersion: v1
kind: Service
metadata:
  name: proofload
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: proofload, app.kubernetes.io/component: node}
  ports:
    - {name: discovery, port: 7400}
    - {name: messages, port: 7401}
---
# It starts its pods one at a time, so each finds the ones before it.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: proofload
spec:
  replicas: 3
  serviceName: proofload
  selector:
    matchLabels: {app.kubernetes.io/name: proofload, app.kubernetes.io/component: node}
  template:
    metadata:
      labels: {app.kubernetes.io/name: proofload, app.kubernetes.io/component: node}
      annotations:
        # A node that is evicted makes the run invalid.
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    spec:
      serviceAccountName: proofload
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: proofload, app.kubernetes.io/component: node}
      containers:
        - name: node
          image: proofload
          args: [node, --keys=/keys, --work=/work, "--listen=$(POD_IP):7400", "--join=kubernetes:proofload"]
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            # Without a limit on CPU, Java would size itself for the whole machine.
            - {name: PROOFLOAD_JAVA_OPTS, value: "-XX:ActiveProcessorCount=2"}
          ports:
            - {name: discovery, containerPort: 7400}
            - {name: messages, containerPort: 7401}
          readinessProbe:
            tcpSocket: {port: discovery}
            periodSeconds: 5
          resources:
            # No limit on CPU: throttling would pause the generator. Each JVM's heap may take a quarter of the memory.
            requests: {cpu: "2", memory: 4Gi}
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
