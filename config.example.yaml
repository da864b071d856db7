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

# jobstats-ingest, which stores the summaries that are missing. See docs/backfill.md.
#backfill:
#  clusters: [mycluster]              # without -c; the daemon's default is all that it can see
#  grace: 1h                          # how long a job's samples may still arrive
#  budget: 3m                         # a regular pass starts no batch after this
#  state_dir: /var/lib/jobstats-ingest
#  interval: 4m                       # the daemon's pause between passes
#  listen: 127.0.0.1:8491             # the daemon's /metrics and /healthz

#notes:                                # the report's advice; see docs/notes.md
#  too_many_nodes: {enabled: false}    # disables a built-in rule
#  grafana:                            # adds one
#    when: {value: data, operator: is, text: [complete, incomplete]}
#    message: Graphs of this job are at
#    link: https://grafana.example.org/d/job?var-JobID={raw_id}&from={start_ms}&to={end_ms}

#mail:                                 # for MailProg=/usr/bin/jobstats-mail; see docs/mail.md
#  sendmail: /usr/sbin/sendmail
#  from: Slurm <slurm@example.org>
#  domain: example.org                 # for recipients without one
#  wait: 130s                          # for the job's stored summary
#  retry_for: 4h                       # if sendmail fails

# With this section, each summary is stored with the job's energy. See docs/energy.md.
#energy:
#  pue: 1.0
#  system_load: false                 # give CPU time outside jobs its share; a slow query
#  cpu_profiles:                      # for nodes without RAPL; the first whose nodes match
#    - {name: AMD EPYC 9654, cores: 96, tdp: 360, nodes: "n[1-2]"}

# TaskEpilog=/usr/bin/jobstats-banner in slurm.conf turns the end-of-job banner on.
#banner:
#  enabled: true

# The grid's carbon intensity, from one of three sources. See docs/carbon.md.
#carbon:
#  intensity: 200                      # g/kWh, at all times
#  csv: /etc/jobstats/grid.csv         # or hourly figures, such as Electricity Maps' export
#  timezone: UTC                       # of the file's times that have no offset
#  uk: {postcode: RG41}                # or the British API; also region: 13, or nation: wales

# Additions and corrections to the GPU catalogue. See docs/gpus.md.
#gpus:
#  file: /etc/jobstats/gpus.json       # Clockwork's {"gpu_infos": [...]}
#  models:
#    - {cw_name: h100, tdp: 350}

# What `jobstats footprint` assumes of the GPU nodes. See docs/footprint.md.
#footprint:
#  embodied_per_gpu: 150kg
#  embodied_rest: 2500kg               # of a node without its GPUs
#  lifespan: 6y
