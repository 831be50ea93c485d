"""Reads an EPUB into the same records as a PDF. kenkui_steps.markup.roles says how."""
