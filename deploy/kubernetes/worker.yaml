apiVersion: apps/v1
kind: Deployment
metadata:
  name: verifier-worker
spec:
  replicas: 2
  # A new release migrates the store, which old pods must not go on writing to.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: verifier-worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: verifier-worker}
    spec:
      automountServiceAccountToken: false
      # A service named verifier would otherwise set VERIFIER_PORT.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: news-relevance-verifier
          args: [consume]
          envFrom:
            - configMapRef: {name: verifier}
            - secretRef: {name: verifier-worker}
          ports:
            - {name: http, containerPort: 9464}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            failureThreshold: 1440  # two hours, for a long migration
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 15
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            # For the default index_size; docs/operations.md has the figures.
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
# Headless, and with workers that are not ready, so that Prometheus finds every one by this name.
apiVersion: v1
kind: Service
metadata:
  name: verifier-worker
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: verifier-worker}
  ports:
    - {name: http, port: 9464}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: verifier-worker
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: verifier-worker}
