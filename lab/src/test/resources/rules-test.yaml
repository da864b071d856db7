# For `promtool test rules`.
rule_files: [../../../../integrations/prometheus/jobstats.rules.yaml]
evaluation_interval: 1m
tests:
  - name: a rack loses power, Slurm notices after 7 minutes, and it is back after 40
    interval: 1m
    input_series:
      - {series: 'up{job="jobstats-a", cluster="a", instance="n1:9306"}', values: 1x70}
      - {series: 'up{job="jobstats-a", cluster="a", instance="r1:9306"}', values: 1x10 0x32 1x27}
      - {series: 'jobstats_targets_node_off{cluster="a", node="r1"}', values: _x18 1x22 stale}
      - {series: 'up{job="jobstats-a", cluster="a", instance="r2:9306"}', values: 1x10 0x32 1x27}
      - {series: 'jobstats_targets_node_off{cluster="a", node="r2"}', values: _x18 1x22 stale}
    alert_rule_test:
      - {eval_time: 17m, alertname: JobstatsExportersDown}
      - {eval_time: 17m, alertname: JobstatsMostExportersDown}
      - {eval_time: 25m, alertname: JobstatsExportersDown}
      - {eval_time: 25m, alertname: JobstatsMostExportersDown}
      - {eval_time: 39m, alertname: JobstatsExportersDown}
      - {eval_time: 39m, alertname: JobstatsMostExportersDown}
      - {eval_time: 44m, alertname: JobstatsExportersDown}
      - {eval_time: 44m, alertname: JobstatsMostExportersDown}
      - {eval_time: 50m, alertname: JobstatsExportersDown}
      - {eval_time: 50m, alertname: JobstatsMostExportersDown}
      - {eval_time: 60m, alertname: JobstatsExportersDown}
      - {eval_time: 60m, alertname: JobstatsMostExportersDown}
  - name: exporters that are down are one alert for each cluster
    interval: 1m
    input_series:
      - {series: 'up{job="jobstats-a", cluster="a", instance="n1:9306"}', values: 1x60}
      - {series: 'up{job="jobstats-a", cluster="a", instance="n2:9306"}', values: 0x60}
      - {series: 'up{job="jobstats-a", cluster="a", instance="n2:9445"}', values: 0x60}
      - {series: 'up{job="own", cluster="a", instance="n3.example.org:9306"}', values: 1x60}
      - {series: 'up{job="own", cluster="a", instance="n3.example.org:9445"}', values: 0x60}
      - {series: 'up{job="jobstats-a", cluster="a", instance="n4:9306"}', values: 1x60}
      - {series: 'up{job="node", cluster="a", instance="n4:9100"}', values: 0x60}
      - {series: 'up{job="jobstats-a", cluster="a", instance="n5:9306"}', values: 1x60}
      - {series: 'up{job="jobstats-b", cluster="b", instance="n1:7000"}', values: 0x60}
      - {series: 'up{job="jobstats-b", cluster="b", instance="n2:7000"}', values: 0x60}
      - {series: 'jobstats_targets_node_off{cluster="b", node="n2"}', values: 1x60}
    alert_rule_test:
      - {eval_time: 12m, alertname: JobstatsExportersDown}
      - {eval_time: 12m, alertname: JobstatsMostExportersDown}
      - eval_time: 20m
        alertname: JobstatsExportersDown
        exp_alerts:
          - exp_labels: {severity: warning, cluster: a}
            exp_annotations: {summary: "The exporter is down on 2 of the nodes that Slurm has up, so their jobs get no figures. jobstats check names them."}
          - exp_labels: {severity: warning, cluster: b}
            exp_annotations: {summary: "The exporter is down on 1 of the nodes that Slurm has up, so their jobs get no figures. jobstats check names them."}
      - eval_time: 20m
        alertname: JobstatsMostExportersDown
        exp_alerts:
          - exp_labels: {severity: critical, cluster: b}
            exp_annotations: {summary: "The exporter is down on most of the nodes that Slurm has up. Look for a common cause, such as a firewall or --allow."}
  - name: nodes that reboot in turn, or leave the list, are no fault
    interval: 1m
    input_series:
      - {series: 'up{job="jobstats-a", cluster="a", instance="n1:9306"}', values: 1x10 0x7 1x40}
      - {series: 'up{job="jobstats-a", cluster="a", instance="n2:9306"}', values: 1x17 0x7 1x33}
      - {series: 'up{job="jobstats-a", cluster="a", instance="n3:9306"}', values: 1x24 0x7 1x26}
      - {series: 'up{job="jobstats-a", cluster="a", instance="n4:9306"}', values: 1x10 0x8 stale}
    alert_rule_test:
      - {eval_time: 18m, alertname: JobstatsExportersDown}
      - {eval_time: 24m, alertname: JobstatsExportersDown}
      - {eval_time: 27m, alertname: JobstatsExportersDown}
      - {eval_time: 33m, alertname: JobstatsExportersDown}
  - name: a lasting problem is one alert for each reason
    interval: 1m
    input_series:
      - {series: 'jobstats_node_problem{cluster="a", instance="n1:9306", reason="no_driver", detail="x"}', values: 1x60}
      - {series: 'jobstats_node_problem{cluster="a", instance="n1:9306", reason="no_driver", detail="y"}', values: 1x60}
      - {series: 'jobstats_node_problem{cluster="a", instance="n2:9306", reason="no_driver", detail="x"}', values: 1x60}
      - {series: 'jobstats_node_problem{cluster="a", instance="n3:9306", reason="gpus_released", detail="x"}', values: 1x60}
      - {series: 'jobstats_node_problem{cluster="a", instance="n3:9306", reason="programs_withheld", detail="x"}', values: 1x60}
      - {series: 'jobstats_node_problem{cluster="a", instance="n4:9306", reason="gpu_owner_unclear", detail="x"}', values: 1x20 stale}
    alert_rule_test:
      - {eval_time: 25m, alertname: JobstatsNodeProblem}
      - eval_time: 35m
        alertname: JobstatsNodeProblem
        exp_alerts:
          - exp_labels: {severity: warning, cluster: a, reason: no_driver}
            exp_annotations: {summary: "jobstats-node has the problem no_driver on 2 of the nodes. jobstats check says what to do."}
  - name: the timers and their server
    interval: 1m
    input_series:
      - {series: 'jobstats_targets_last_success_timestamp_seconds{cluster="well"}', values: 0+60x60}
      - {series: 'jobstats_targets_last_success_timestamp_seconds{cluster="stale"}', values: 0x60}
      - {series: 'up{job="jobstats_timers_a", instance="head:8492"}', values: 0x60}
      - {series: 'up{job="jobstats_web", instance="head:8490"}', values: 1x10 0x5 1x45}
    alert_rule_test:
      - {eval_time: 30m, alertname: JobstatsTargetsStale}
      - eval_time: 40m
        alertname: JobstatsTargetsStale
        exp_alerts:
          - exp_labels: {severity: warning, cluster: stale}
            exp_annotations: {summary: "The targets have not followed Slurm's nodes for 30 minutes. See journalctl -u jobstats-targets."}
      - {eval_time: 14m, alertname: JobstatsServiceDown}
      - eval_time: 16m
        alertname: JobstatsServiceDown
        exp_alerts:
          - exp_labels: {severity: warning, job: jobstats_timers_a, instance: 'head:8492'}
            exp_annotations: {summary: "head:8492 does not answer, so its own alerts cannot fire. See jobstats-metrics.service or jobstats-web.service."}
  - name: the guard
    interval: 1m
    input_series:
      - {series: 'jobstats_guard_last_pass_timestamp_seconds{cluster="well"}', values: 0+60x90}
      - {series: 'jobstats_guard_last_pass_timestamp_seconds{cluster="stopped"}', values: 0x90}
      - {series: 'jobstats_guard_blind{cluster="well"}', values: 0x90}
      - {series: 'jobstats_guard_blind{cluster="blind"}', values: 1x90}
      - {series: 'jobstats_guard_blind{cluster="unread"}', values: 0x90}
      - {series: 'jobstats_guard_failed{cluster="well", step="read"}', values: 0x10 1x4 0x75}
      - {series: 'jobstats_guard_failed{cluster="well", step="mail"}', values: 0x90}
      - {series: 'jobstats_guard_failed{cluster="unread", step="read"}', values: 1x90}
      - {series: 'jobstats_guard_failed{cluster="mute", step="mail"}', values: 0x10 1 1 0x77}
      - {series: 'jobstats_guard_failed{cluster="refused", step="cancel"}', values: 0x10 1x79}
      - {series: 'jobstats_guard_withheld_jobs{cluster="well"}', values: 0x90}
      - {series: 'jobstats_guard_withheld_jobs{cluster="many"}', values: 25x90}
    alert_rule_test:
      - {eval_time: 20m, alertname: JobstatsGuardStopped}
      - eval_time: 30m
        alertname: JobstatsGuardStopped
        exp_alerts:
          - exp_labels: {severity: warning, cluster: stopped}
            exp_annotations: {summary: "The guard has ended no pass for 20 minutes. See jobstats-guard.timer."}
      - {eval_time: 15m, alertname: JobstatsGuardBlind}
      - eval_time: 25m
        alertname: JobstatsGuardBlind
        exp_alerts:
          - exp_labels: {severity: warning, cluster: blind}
            exp_annotations: {summary: "The guard cannot read its jobs, or has no GPU samples of any, so it finds none idle. See journalctl -u jobstats-guard."}
          - exp_labels: {severity: warning, cluster: unread}
            exp_annotations: {summary: "The guard cannot read its jobs, or has no GPU samples of any, so it finds none idle. See journalctl -u jobstats-guard."}
      - {eval_time: 10m, alertname: JobstatsGuardCannotAct}
      - eval_time: 20m
        alertname: JobstatsGuardCannotAct
        exp_alerts:
          - exp_labels: {severity: warning, cluster: mute, step: mail}
            exp_annotations: {summary: "The guard has failed to mail in the last 30 minutes. See journalctl -u jobstats-guard."}
          - exp_labels: {severity: warning, cluster: refused, step: cancel}
            exp_annotations: {summary: "The guard has failed to cancel in the last 30 minutes. See journalctl -u jobstats-guard."}
      - eval_time: 50m
        alertname: JobstatsGuardCannotAct
        exp_alerts:
          - exp_labels: {severity: warning, cluster: refused, step: cancel}
            exp_annotations: {summary: "The guard has failed to cancel in the last 30 minutes. See journalctl -u jobstats-guard."}
      - {eval_time: 5m, alertname: JobstatsGuardWithholding}
      - eval_time: 15m
        alertname: JobstatsGuardWithholding
        exp_alerts:
          - exp_labels: {severity: warning, cluster: many}
            exp_annotations: {summary: "The guard holds back 25 cancellations, as they are more than guard.max_cancels. See whether those GPUs are really idle."}
  - name: the usage index
    interval: 5m
    input_series:
      - {series: 'jobstats_index_failed{cluster="well"}', values: 0x4 1 0x160}
      - {series: 'jobstats_index_lag_seconds{cluster="well"}', values: 10x160}
      - {series: 'jobstats_index_filled_ratio{cluster="well"}', values: 0+0.25x4 1x160}
      - {series: 'jobstats_index_failed{cluster="failing"}', values: 1x160}
      - {series: 'jobstats_index_lag_seconds{cluster="failing"}', values: 0+300x160}
      - {series: 'jobstats_index_filled_ratio{cluster="failing"}', values: 0x160}
      - {series: 'jobstats_index_failed{cluster="hung"}', values: 0x160}
      - {series: 'jobstats_index_lag_seconds{cluster="hung"}', values: 0+300x160}
      - {series: 'jobstats_index_filled_ratio{cluster="slow"}', values: 0.5x160}
    alert_rule_test:
      - {eval_time: 10m, alertname: JobstatsIndexFailing}
      - eval_time: 26m
        alertname: JobstatsIndexFailing
        exp_alerts:
          - exp_labels: {severity: warning, cluster: failing}
            exp_annotations: {summary: "Every update of the usage index has failed for 15 minutes. See journalctl -u jobstats-web."}
      - {eval_time: 40m, alertname: JobstatsIndexStale}
      - eval_time: 1h
        alertname: JobstatsIndexStale
        exp_alerts:
          - exp_labels: {severity: warning, cluster: hung}
            exp_annotations: {summary: "The usage index is over 30 minutes behind Slurm, and reports no fault. See whether Slurm's database hangs."}
      - {eval_time: 11h, alertname: JobstatsIndexNotFilled}
      - eval_time: 12h10m
        alertname: JobstatsIndexNotFilled
        exp_alerts:
          - exp_labels: {severity: warning, cluster: slow}
            exp_annotations: {summary: "The usage index still lacks older jobs after 12 hours. See journalctl -u jobstats-web."}
  - name: a new loss is told for a day, and a restart does not bring an old one back
    interval: 1h
    input_series:
      - {series: 'jobstats_index_lost_periods{cluster="new"}', values: 0x25 1x30}
      - {series: 'jobstats_index_lost_periods{cluster="old"}', values: 1 0 1x55}
    alert_rule_test:
      - {eval_time: 25h, alertname: JobstatsIndexLostJobs}
      - eval_time: 27h
        alertname: JobstatsIndexLostJobs
        exp_alerts:
          - exp_labels: {severity: warning, cluster: new}
            exp_annotations: {summary: "The usage index could not recover some jobs that Slurm has purged. Restore its directory from a backup."}
      - {eval_time: 51h, alertname: JobstatsIndexLostJobs}
