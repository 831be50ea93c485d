"""The `kenkui-pdf` command."""
