apiVersion: 1
providers:
  - name: verifier
    type: file
    options:
      path: /etc/grafana/dashboards
