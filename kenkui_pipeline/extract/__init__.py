"""Reading a source into evidence. A PDF is parsed only inside the worker process."""
