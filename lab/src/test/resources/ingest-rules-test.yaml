# For `promtool test rules`.
rule_files: [../../../../systemd/jobstats-ingest.rules.yaml]
evaluation_interval: 4m
tests:
  - interval: 4m
    input_series:
      - {series: 'jobstats_ingest_last_pass_timestamp_seconds{cluster="well"}', values: 0+240x100}
      - {series: 'jobstats_ingest_last_success_timestamp_seconds{cluster="well"}', values: 0+240x100}
      - {series: 'jobstats_ingest_oldest_missing_seconds{cluster="well"}', values: 3000+0x100}
      - {series: 'jobstats_ingest_last_pass_timestamp_seconds{cluster="stalled"}', values: 0+0x100}
      - {series: 'jobstats_ingest_last_success_timestamp_seconds{cluster="stalled"}', values: 0+0x100}
      - {series: 'jobstats_ingest_last_pass_timestamp_seconds{cluster="failing"}', values: 0+240x100}
      - {series: 'jobstats_ingest_last_success_timestamp_seconds{cluster="failing"}', values: 0+0x100}
      - {series: 'jobstats_ingest_oldest_missing_seconds{cluster="failing"}', values: 90000+240x100}
    alert_rule_test:
      - {eval_time: 20m, alertname: JobstatsIngestStalled}
      - {eval_time: 20m, alertname: JobstatsIngestFailing}
      - {eval_time: 40m, alertname: JobstatsIngestAbsent}
      - {eval_time: 5h, alertname: JobstatsSummariesMissing}
      - eval_time: 40m
        alertname: JobstatsIngestStalled
        exp_alerts:
          - exp_labels: {severity: warning, cluster: stalled}
            exp_annotations: {summary: The backfill has made no pass on stalled for 30 minutes.}
      - eval_time: 40m
        alertname: JobstatsIngestFailing
        exp_alerts:
          - exp_labels: {severity: warning, cluster: failing}
            exp_annotations: {summary: Every pass on failing has broken down for 30 minutes. The journal says why.}
      - eval_time: 6h20m
        alertname: JobstatsSummariesMissing
        exp_alerts:
          - exp_labels: {severity: warning, cluster: failing}
            exp_annotations: {summary: "Jobs on failing still lack a summary after a day, and their samples will expire."}
  - alert_rule_test:
      - eval_time: 40m
        alertname: JobstatsIngestAbsent
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "The backfill's metrics are gone. Check the daemon, or the timer's --textfile."}
