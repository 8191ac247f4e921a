apiVersion: apps/v1
kind: Deployment
metadata:
  name: verifier-console
spec:
  replicas: 1
  # A new release migrates the store, which old pods must not go on writing to.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: verifier-console}
  template:
    metadata:
      labels: {app.kubernetes.io/name: verifier-console}
    spec:
      automountServiceAccountToken: false
      # A service named verifier would otherwise set VERIFIER_PORT.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: console
          image: news-relevance-verifier
          args: [serve, --host, 0.0.0.0, --port, "8000"]
          envFrom:
            - configMapRef: {name: verifier}
            - secretRef: {name: verifier-console}
          ports:
            - {name: http, containerPort: 8000}
          startupProbe:
            httpGet: {path: /livez, port: http}
            periodSeconds: 5
            failureThreshold: 1440  # two hours, for a long migration
          livenessProbe:
            httpGet: {path: /livez, port: http}
            periodSeconds: 15
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 2Gi}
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
apiVersion: v1
kind: Service
metadata:
  name: verifier-console
spec:
  selector: {app.kubernetes.io/name: verifier-console}
  ports:
    - {name: http, port: 8000}
