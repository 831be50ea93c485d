"""Opening a PDF, with the cause in words when it cannot be."""

from __future__ import annotations

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from kenkui_pipeline.errors import UnreadableBookError


def open_pdf(path: str, password: str | None) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(path, password=password)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            message = "The file needs a password. Give it with --password."
            raise UnreadableBookError(
                "encrypted", "The password is wrong." if password else message
            ) from error
        if error.err_code == raw.FPDF_ERR_SECURITY:
            message = "The file is locked by a rights-management scheme that cannot be opened."
            raise UnreadableBookError("encrypted", message) from error
        message = "The PDF is damaged, cut short or without pages."
        raise UnreadableBookError("malformed", message) from error
