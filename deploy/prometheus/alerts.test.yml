# promtool test rules alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: a healthy installation, with one of its two web processes down
    interval: 1m
    input_series:
      - { series: 'up{job="newswinnow", instance="a"}', values: 1x180 }
      - { series: 'up{job="newswinnow", instance="b"}', values: 0x180 }
      - { series: 'newswinnow_processes{job="newswinnow", role="detect"}', values: 1x178 0 0 }
      - { series: 'newswinnow_problems{job="newswinnow"}', values: 0x178 1 1 }
      - { series: 'newswinnow_last_success_timestamp_seconds{job="newswinnow", kind="harvest"}', values: 0+60x180 }
      - { series: 'newswinnow_oldest_job_age_seconds{job="newswinnow", kind="score"}', values: 60x180 }
      - { series: 'newswinnow_jobs_dead{job="newswinnow", kind="index"}', values: 0x180 }
      - { series: 'newswinnow_sources{job="newswinnow", state="working"}', values: 9x180 }
      - { series: 'newswinnow_sources{job="newswinnow", state="failing"}', values: 1x180 }
    promql_expr_test:
      - &silent
        expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3h
        exp_samples: []

  - name: every source is paused
    interval: 1m
    input_series:
      - { series: 'up{job="newswinnow"}', values: 1x180 }
      - { series: 'newswinnow_last_success_timestamp_seconds{job="newswinnow", kind="harvest"}', values: 0x180 }
      - { series: 'newswinnow_sources{job="newswinnow", state="paused"}', values: 5x180 }
    promql_expr_test: [*silent]

  - name: nothing answers
    interval: 1m
    input_series:
      - { series: 'up{job="newswinnow"}', values: 0x10 }
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="NewswinnowUnreachable"}', value: 1 }

  - name: everything else is wrong, and one alert stands for two web processes
    interval: 1m
    input_series:
      - { series: 'up{job="newswinnow"}', values: 1x180 }
      - { series: 'newswinnow_processes{job="newswinnow", instance="a", role="detect"}', values: 0x180 }
      - { series: 'newswinnow_processes{job="newswinnow", instance="b", role="detect"}', values: 0x180 }
      - { series: 'newswinnow_problems{job="newswinnow"}', values: 1x180 }
      - { series: 'newswinnow_last_success_timestamp_seconds{job="newswinnow", kind="harvest"}', values: 0x180 }
      - { series: 'newswinnow_oldest_job_age_seconds{job="newswinnow", kind="score"}', values: 0+60x180 }
      - { series: 'newswinnow_jobs_dead{job="newswinnow", kind="index"}', values: 2x180 }
      - { series: 'newswinnow_sources{job="newswinnow", state="working"}', values: 6x180 }
      - { series: 'newswinnow_sources{job="newswinnow", state="blocked"}', values: 4x180 }
    promql_expr_test:
      - expr: *firing
        eval_time: 3h
        exp_samples:
          - { labels: '{alertname="NewswinnowProcessMissing"}', value: 1 }
          - { labels: '{alertname="NewswinnowHeldUp"}', value: 1 }
          - { labels: '{alertname="NewswinnowNotHarvesting"}', value: 1 }
          - { labels: '{alertname="NewswinnowBacklog"}', value: 1 }
          - { labels: '{alertname="NewswinnowDeadJobs"}', value: 1 }
          - { labels: '{alertname="NewswinnowSourcesFailing"}', value: 1 }
