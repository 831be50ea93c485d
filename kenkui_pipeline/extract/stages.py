"""The extraction stages, in order."""

from kenkui_pipeline.extract import native
from kenkui_pipeline.extract.job import EvidenceStage
from kenkui_pipeline.extract.ocr import stage as ocr

EVIDENCE_STAGES = (
    EvidenceStage(
        "native_text",
        "Pages, lines and styled runs from the PDF's own text.",
        native.identity,
        native.read_book,
    ),
    EvidenceStage(
        "ocr",
        "The same records for pages that are images, outlines or garbled.",
        ocr.identity,
        ocr.read_scans,
        pool="ocr",
    ),
)
