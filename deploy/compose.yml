# The whole service on one machine, with every port on loopback:
#     deploy/make-env && docker compose -f deploy/compose.yml up --build
name: verifier

x-verifier: &verifier
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-store: &store
  VERIFIER_DB: postgresql://verifier@postgres/verifier
  PGPASSWORD: ${POSTGRES_PASSWORD:?run deploy/make-env first}

services:
  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: verifier
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/make-env first}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=verifier]
      interval: 5s

  worker:
    <<: *verifier
    command: [consume]
    environment:
      <<: *store
      VERIFIER_BROKERS: kafka:19092
    depends_on: [kafka, postgres]
    stop_grace_period: 60s
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:9464/healthz")
      interval: 15s
      start_period: 30s

  console:
    <<: *verifier
    command: [serve, --host, 0.0.0.0, --port, "8000", --allowed-host, console]
    ports: ["127.0.0.1:8000:8000"]
    environment:
      <<: *store
      VERIFIER_ACCOUNTS: >-
        {"editor": {"rights": ["editor", "sender"], "key_sha256": "${EDITOR_KEY_SHA256:?}"},
        "prometheus": {"rights": ["reader"], "key_sha256": "${PROMETHEUS_KEY_SHA256:?}"}}
    depends_on:
      postgres: {condition: service_healthy}

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    secrets: [console_key]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/make-env first}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/verifier.json
    volumes:
      - ./grafana/datasource.yml:/etc/grafana/provisioning/datasources/verifier.yml:ro
      - ./grafana/provider.yml:/etc/grafana/provisioning/dashboards/verifier.yml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/verifier.json:ro
      - grafana:/var/lib/grafana

secrets:
  console_key:
    environment: PROMETHEUS_KEY

volumes:
  grafana:
  kafka:
  postgres:
  prometheus:
