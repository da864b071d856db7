# Merge this into /etc/ood/config/clusters.d/CLUSTER.yml, for plots in OnDemand's Active Jobs.
v2:
  custom:
    grafana:
      host: https://grafana.example.org
      orgId: 1
      dashboard:
        name: jobstats-job
        uid: jobstats-job
        panels: {cpu: 1, memory: 2, gpu-util: 3, gpu-memory: 4}
      labels: {cluster: cluster, host: host, jobid: jobid}
      # Only if the series' cluster label is not this file's name; "" if they have none.
      # cluster_override: mycluster
