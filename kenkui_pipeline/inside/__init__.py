"""Looking inside a PDF without preparing it. `pdf_file` has the worker run the other modules."""
