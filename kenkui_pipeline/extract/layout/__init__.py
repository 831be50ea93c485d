"""The layout stage: what Docling calls each line, and the order in which it reads them."""
