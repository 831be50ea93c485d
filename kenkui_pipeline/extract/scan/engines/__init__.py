"""The OCR engines. Each module has `load(language, home) -> Engine`."""
