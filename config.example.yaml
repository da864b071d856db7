# Copy to /etc/jobstats/config.yaml. Every user reads it, so it holds no secret.
# The values that are set are the defaults. docs/configuration.md describes every key.

slurm:
  #bin_dir: /opt/slurm/bin             # default: PATH, then the usual places
  #conf: /etc/slurm/slurm.conf         # default: where Slurm's commands look
  timeout: 60s                         # for each call of sacct or sacctmgr

prometheus:
  url: http://127.0.0.1:9090
  timeout: 30s                         # for each query
  sampling_period: 30s                 # the exporters' scrape interval
  settle: 2m                           # how long the worker waits for late samples
  max_concurrent: 2                    # queries at a time, for each process
  sample_budget: 1000000               # samples in one query
  cluster_label: cluster               # "" if the series have none
  #cluster_names: {slurm: ica100}      # where the label's value is not Slurm's ClusterName
  node_label: instance
  exporters: [cgroup, nvidia]          # also nvidia-legacy, dcgm, amd, ceems
  #ca_file: /etc/jobstats/ca.pem
  #auth: {username: jobstats, password_file: /etc/jobstats/prometheus.password}

epilog:
  spool_dir: /var/spool/jobstats       # create it for SlurmUser, with mode 0700
  spool_limit: 20000                   # jobs that may wait
  #log_file: /var/log/jobstats/worker.log   # besides syslog
  start_worker: true                   # false if systemd runs the worker
  hand_over: 5m                        # then a fresh worker takes over

store: sql                             # or sacctmgr, the default without `database`
overwrite_foreign_comments: false      # true replaces an AdminComment that is not JS1

database:                              # Slurm's own; off without this section
  option_file: /etc/jobstats/slurm-db.cnf   # [client] with host, port, user, password
  name: slurm_acct_db

#external_database:                    # keeps summaries outside Slurm's database
#  option_file: /etc/jobstats/external-db.cnf
#  read_option_file: /etc/jobstats/external-db-read.cnf   # SELECT only, for users
#  name: jobstats
#  mirror_to_admin_comment: false
