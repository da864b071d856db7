# Name this file under rule_files. docs/alerts.md says what each alert means.
groups:
  - name: jobstats-node
    interval: 1m
    rules:
      # For each node that Slurm has had up for 10 minutes: 1 if a port has not answered in that time.
      - record: node:jobstats_exporter_down:bool
        expr: |
          max by (cluster, node) (label_replace(
            (
                max_over_time(up{instance=~".+:(9306|9445)"}[10m]) == bool 0
              or
                max_over_time(up{job=~"jobstats-.+", instance!~".+:849[0-2]"}[10m]) == bool 0
            ) and up and up offset 10m,
            "node", "$1", "instance", "([0-9.]+|[^.:]+)([.][^:]*)?:[0-9]+"))
          unless on (cluster, node) last_over_time(jobstats_targets_node_off[10m])
      - alert: JobstatsExportersDown
        expr: sum by (cluster) (node:jobstats_exporter_down:bool) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The exporter is down on {{ $value }} of the nodes that Slurm has up, so their jobs get no figures. jobstats check names them.
      - alert: JobstatsMostExportersDown
        expr: avg by (cluster) (node:jobstats_exporter_down:bool) > 0.5
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The exporter is down on most of the nodes that Slurm has up. Look for a common cause, such as a firewall or --allow.
      # A node with gpus_released is drained, or its administrator asked for that. With programs_withheld, every figure is still there.
      - alert: JobstatsNodeProblem
        expr: |
          count by (cluster, reason) (
            group by (cluster, instance, reason) (jobstats_node_problem{reason!~"gpus_released|programs_withheld"})
            and
            group by (cluster, instance, reason) (jobstats_node_problem offset 15m))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: jobstats-node has the problem {{ $labels.reason }} on {{ $value }} of the nodes. jobstats check says what to do.
      - alert: JobstatsTargetsStale
        expr: time() - jobstats_targets_last_success_timestamp_seconds > 1800
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The targets have not followed Slurm's nodes for 30 minutes. See journalctl -u jobstats-targets.

  - name: jobstats-services
    interval: 1m
    rules:
      - alert: JobstatsServiceDown
        expr: up{job=~"jobstats_(timers|web).*"} == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer, so its own alerts cannot fire. See jobstats-metrics.service or jobstats-web.service."

  - name: jobstats-guard
    interval: 1m
    rules:
      # A pass may take 15 minutes.
      - alert: JobstatsGuardStopped
        expr: time() - jobstats_guard_last_pass_timestamp_seconds > 1200
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The guard has ended no pass for 20 minutes. See jobstats-guard.timer.
      - alert: JobstatsGuardBlind
        expr: max by (cluster) (jobstats_guard_blind == 1 or jobstats_guard_failed{step="read"} == 1)
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: The guard cannot read its jobs, or has no GPU samples of any, so it finds none idle. See journalctl -u jobstats-guard.
      # One failure is enough, as the mail about a cancellation is not sent again.
      - alert: JobstatsGuardCannotAct
        expr: max_over_time(jobstats_guard_failed{step!="read"}[30m]) == 1
        labels: {severity: warning}
        annotations:
          summary: The guard has failed to {{ $labels.step }} in the last 30 minutes. See journalctl -u jobstats-guard.
      - alert: JobstatsGuardWithholding
        expr: jobstats_guard_withheld_jobs > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The guard holds back {{ $value }} cancellations, as they are more than guard.max_cancels. See whether those GPUs are really idle.

  - name: jobstats-index
    interval: 1m
    rules:
      - alert: JobstatsIndexFailing
        expr: jobstats_index_failed == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Every update of the usage index has failed for 15 minutes. See journalctl -u jobstats-web.
      - alert: JobstatsIndexStale
        expr: jobstats_index_lag_seconds > 1800 unless jobstats_index_failed == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The usage index is over 30 minutes behind Slurm, and reports no fault. See whether Slurm's database hangs.
      - alert: JobstatsIndexNotFilled
        expr: jobstats_index_filled_ratio < 1 unless jobstats_index_failed == 1
        for: 12h
        labels: {severity: warning}
        annotations:
          summary: The usage index still lacks older jobs after 12 hours. See journalctl -u jobstats-web.
      # A loss stays for good, so only a new one is told, for a day. A server that has just started shows none.
      - alert: JobstatsIndexLostJobs
        expr: jobstats_index_lost_periods > max_over_time(jobstats_index_lost_periods[7d] offset 1d)
        labels: {severity: warning}
        annotations:
          summary: The usage index could not recover some jobs that Slurm has purged. Restore its directory from a backup.
