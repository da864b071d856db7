# Copy this to /etc/grafana/provisioning/dashboards/jobstats.yaml, and restart Grafana.
apiVersion: 1
providers:
  - name: jobstats
    type: file
    folder: Jobstats
    options:
      path: /opt/jobstats/share/grafana/dashboards
