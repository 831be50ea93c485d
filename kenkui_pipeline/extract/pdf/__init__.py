"""Code that parses a PDF. It runs only inside the worker process."""
