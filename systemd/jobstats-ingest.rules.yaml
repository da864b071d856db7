# Prometheus alert rules for the backfill: name this file under rule_files.
groups:
  - name: jobstats-ingest
    rules:
      - alert: JobstatsIngestAbsent
        expr: absent(jobstats_ingest_last_pass_timestamp_seconds)
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The backfill's metrics are gone. Check the daemon, or the timer's --textfile.
      - alert: JobstatsIngestStalled
        expr: time() - jobstats_ingest_last_pass_timestamp_seconds > 1800
        labels: {severity: warning}
        annotations:
          summary: The backfill has made no pass on {{ $labels.cluster }} for 30 minutes.
      - alert: JobstatsIngestFailing
        expr: jobstats_ingest_last_pass_timestamp_seconds - jobstats_ingest_last_success_timestamp_seconds > 60
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Every pass on {{ $labels.cluster }} has broken down for 30 minutes. The journal says why.
      - alert: JobstatsSummariesMissing
        expr: jobstats_ingest_oldest_missing_seconds > 86400
        for: 6h
        labels: {severity: warning}
        annotations:
          summary: Jobs on {{ $labels.cluster }} still lack a summary after a day, and their samples will expire.
