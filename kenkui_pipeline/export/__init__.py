"""One module for each output format. Every export comes from the stored narration."""
