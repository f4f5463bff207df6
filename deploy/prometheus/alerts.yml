# Every web process reports the whole installation, so `max` makes one alert of several targets.
groups:
  - name: newswinnow
    rules:
      - alert: NewswinnowUnreachable
        expr: absent(up{job="newswinnow"} == 1)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No web process gives metrics.
          description: The web processes or the database are down, or the token was revoked.

      - alert: NewswinnowProcessMissing
        expr: max by (job, role) (newswinnow_processes) == 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: No {{ $labels.role }} process is running.
          description: Its log says why it stopped. Its jobs wait, and none is lost.

      - alert: NewswinnowHeldUp
        expr: max by (job) (newswinnow_problems) > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: Some work is not going on.
          description: "`newswinnow status` names the cause, such as a server that does not answer."

      - alert: NewswinnowNotHarvesting
        expr: >-
          time() - max by (job) (newswinnow_last_success_timestamp_seconds{kind="harvest"}) > 2 * 3600
          and on (job) newswinnow_sources{state!="paused"} > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: No source has been polled for {{ $value | humanizeDuration }}.
          description: Look at the scheduler and the harvest workers.

      - alert: NewswinnowBacklog
        expr: max by (job, kind) (newswinnow_oldest_job_age_seconds) > 30 * 60
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A {{ $labels.kind }} job has waited for {{ $value | humanizeDuration }}.
          description: Add workers, unless a backfill or a rescoring explains it.

      - alert: NewswinnowDeadJobs
        expr: max by (job, kind) (newswinnow_jobs_dead) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} {{ $labels.kind }} jobs have failed for good."
          description: "`newswinnow jobs list` shows their errors, and `newswinnow jobs replay` runs them again."

      - alert: NewswinnowSourcesFailing
        expr: >-
          sum by (job) (newswinnow_sources{state=~"failing|blocked"})
          / sum by (job) (newswinnow_sources{state!="paused"}) > 0.25
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the sources fail or block the harvester."
          description: So many at once points to the workers' network or DNS. The sources page gives each cause.
