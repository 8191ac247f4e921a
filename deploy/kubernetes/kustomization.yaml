# Kafka and PostgreSQL are yours to provide; docs/operations.md says what goes in the two secrets.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [worker.yaml, console.yaml]
images:
  - name: news-relevance-verifier
    newTag: 0.1.0
configMapGenerator:
  - name: verifier
    literals:
      - VERIFIER_BROKERS=kafka:9092
      - VERIFIER_DB=postgresql://verifier@postgres/verifier
      - VERIFIER_ALLOWED_HOSTS=["verifier-console"]
