"""The structure tree of a tagged PDF, joined to the text by marked-content id."""

from __future__ import annotations

import ctypes
from itertools import count
from typing import Any

import pypdfium2.raw as raw

from kenkui_pipeline.extract.pdf import calls

MAX_DEPTH = 64
ARTIFACT = "Artifact"
# Roles that only group or decorate say nothing about what a line is.
_TRANSPARENT = {
    *("Document", "Part", "Art", "Sect", "Div", "NonStruct", "Private"),
    *("Span", "Link", "Reference", "Em", "Strong", "Quote", "Annot", "Sub", ""),
}


def structure_paths(page: Any) -> dict[int, str]:
    """For each marked-content id on the page, the path of the elements around it."""
    paths: dict[int, str] = {}
    numbers = count(1)

    def walk(element: Any, path: str, depth: int) -> None:
        name = calls.wide_string(raw.FPDF_StructElement_GetType, element)
        role = "".join(filter(str.isalnum, name))
        if role not in _TRANSPARENT:
            path = f"{path}/{role}#{next(numbers)}".lstrip("/")
        for at in range(raw.FPDF_StructElement_CountChildren(element)):
            child = raw.FPDF_StructElement_GetChildAtIndex(element, at)
            if not child:
                paths[raw.FPDF_StructElement_GetChildMarkedContentID(element, at)] = path
            elif depth < MAX_DEPTH:
                walk(child, path, depth + 1)

    if tree := raw.FPDF_StructTree_GetForPage(page):
        for at in range(raw.FPDF_StructTree_CountChildren(tree)):
            if root := raw.FPDF_StructTree_GetChildAtIndex(tree, at):
                walk(root, "", 0)
        raw.FPDF_StructTree_Close(tree)
    paths.pop(-1, None)
    return paths


def tag_of(text_object: ctypes.c_void_p, paths: dict[int, str]) -> str:
    content = calls.marked_content_id(text_object)
    if content >= 0:
        return paths.get(content, "")
    pointer = ctypes.cast(text_object, raw.FPDF_PAGEOBJECT)
    name, length = (ctypes.c_ushort * 32)(), ctypes.c_ulong()
    for at in range(raw.FPDFPageObj_CountMarks(pointer)):
        mark = raw.FPDFPageObj_GetMark(pointer, at)
        raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), length)
        if bytes(name)[: length.value - 2] == ARTIFACT.encode("utf-16-le"):
            return ARTIFACT
    return ""
