"""The extraction stages, in order."""

from kenkui_pipeline.extract import native
from kenkui_pipeline.extract.job import EvidenceStage

EVIDENCE_STAGES = (
    EvidenceStage(
        "native_text",
        "Pages, lines and styled runs from the PDF's own text.",
        native.identity,
        native.read_book,
    ),
)
