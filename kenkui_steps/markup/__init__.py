"""Books that come as markup, such as EPUBs: they state the structure that a PDF only shows."""
