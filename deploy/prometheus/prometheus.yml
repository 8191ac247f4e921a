global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - "*.rules.yml"

scrape_configs:
  # The name has an address for each replica of the worker.
  - job_name: verifier-worker
    dns_sd_configs:
      - names: [worker]
        type: A
        port: 9464

  - job_name: verifier-console
    authorization:
      credentials_file: /run/secrets/console_key
    static_configs:
      - targets: ["console:8000"]
