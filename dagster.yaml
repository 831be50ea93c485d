# Dagster on one machine. `kenkui-pdf ui` copies this to dagster/dagster.yaml in the home folder,
# where you can change it.
telemetry:
  enabled: false

nux:
  enabled: false

# Each stage's event is in the UI. The terminal need not have them too.
python_logs:
  python_log_level: INFO

concurrency:
  runs:
    max_concurrent_runs: 4
  pools:
    # One scan is read at a time, on every core.
    default_limit: 1
    granularity: op

# A run whose process died is tried again. One that met a dead or blocked book is not.
run_retries:
  enabled: true
  max_retries: 2
  retry_on_asset_or_op_failure: false

run_monitoring:
  enabled: true
  free_slots_after_run_end_seconds: 60

retention:
  sensor:
    purge_after_days:
      skipped: 1
