"""A library: a folder of books, its recipes, and where each book stands. It needs no Dagster."""
