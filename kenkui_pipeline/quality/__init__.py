"""Quality gates, as SQL run by DuckDB."""
