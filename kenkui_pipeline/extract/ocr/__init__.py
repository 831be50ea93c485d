"""The OCR stage: which pages are read, what is made of the results, and which are read again."""
