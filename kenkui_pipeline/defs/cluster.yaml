# Dagster on several machines. `kenkui-pdf ui --cluster` copies this to
# dagster-cluster/dagster.yaml in the shared home folder, where you can change it.
telemetry:
  enabled: false

nux:
  enabled: false

# Each stage's event is in the UI. The terminal need not have them too.
python_logs:
  python_log_level: INFO

storage:
  postgres:
    postgres_url:
      env: KENKUI_PDF_POSTGRES

run_launcher:
  module: dagster_celery.launcher
  class: CeleryRunLauncher
  config:
    default_queue: dagster
    broker:
      env: KENKUI_PDF_REDIS
    backend:
      env: KENKUI_PDF_REDIS

concurrency:
  runs:
    # Make this the sum of the workers' --concurrency.
    max_concurrent_runs: 4
  pools:
    # Make this the number of machines: a scan is read on every core of one.
    default_limit: 2
    granularity: op

# A run whose worker died is tried again. One that met a dead or blocked book is not.
run_retries:
  enabled: true
  max_retries: 2
  retry_on_asset_or_op_failure: false

run_monitoring:
  enabled: true
  # A run waits in Redis for a free worker, for as long as another run may take.
  start_timeout_seconds: 21600
  free_slots_after_run_end_seconds: 60

retention:
  sensor:
    purge_after_days:
      skipped: 1
