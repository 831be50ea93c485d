"""The cache of Parquet tables that every front shares."""
