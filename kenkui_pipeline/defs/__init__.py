"""The Dagster front: assets, partitions, checks, sensors and the schedule, over the same stages."""
