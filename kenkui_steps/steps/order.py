"""The steps that work on lines, in the one order in which each finds what it expects."""

_ORDER = (
    "remove_furniture",
    "remove_margin_marks",
    "repair_reading_order",
    "omit_apparatus",
    "remove_notes",
    "omit_visual_material",
    "repair_line_break_words",
    "reconstruct_paragraphs",
)


def steps_before(name: str) -> tuple[str, ...]:
    return _ORDER[: _ORDER.index(name)]
