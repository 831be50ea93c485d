"""The vision stage: a model reads the pages that OCR could not, and describes pictures."""
