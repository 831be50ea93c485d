"""Scans of typeset pages, with the faults that real ones have. Seeded, so always the same."""

import io
from typing import NamedTuple

import cv2
import numpy as np
import pypdfium2 as pdfium
from PIL import Image


class Wear(NamedTuple):
    dpi: int = 200
    skew: float = 0.0  # degrees, one way on rectos and the other on versos
    blur: float = 0.0  # pixels
    noise: float = 0.0  # grey levels
    show_through: float = 0.0  # of the ink's darkness
    border: bool = False  # the scanner's dark lid round tinted paper
    bilevel: bool = False


CLEAN = Wear()
WEARS = {
    "bilevel": Wear(300, skew=0.6, blur=0.9, noise=22, bilevel=True),
    "grey": Wear(200, skew=1.8, blur=0.7, noise=7, show_through=0.16, border=True),
    "coarse": Wear(120, skew=0.9, blur=0.6, noise=9, show_through=0.1),
    "poor": Wear(80, skew=0.9, blur=0.6, noise=14, show_through=0.1),  # past reading without fault
}


def images_of(pdf, wear=CLEAN, pages=None):
    """Grey pixels for each page, counted from 1."""
    with pdfium.PdfDocument(pdf) as document:
        numbers = pages or range(1, len(document) + 1)
        bitmaps = (document[n - 1].render(wear.dpi / 72, grayscale=True) for n in numbers)
        return [
            worn(np.array(bitmap.to_pil()), wear, number)
            for number, bitmap in zip(numbers, bitmaps, strict=True)
        ]


def worn(image, wear, seed=0):
    height, width = image.shape
    grey = image.astype(np.float32)
    grey = np.minimum(grey, 255 - wear.show_through * (255 - np.roll(grey[:, ::-1], 7, axis=0)))
    if wear.border:
        grey = 30 + grey * np.linspace(0.62, 0.8, width, dtype=np.float32)
        edge = width // 30
        grey[:edge] = grey[-edge:] = grey[:, :edge] = 25
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), wear.skew * (-1) ** seed, 1)
    grey = cv2.warpAffine(grey, turn, (width, height), borderValue=25 if wear.border else 255)
    if wear.blur:
        grey = cv2.GaussianBlur(grey, (0, 0), wear.blur)
    grey = grey + np.random.default_rng(seed).normal(0, wear.noise, grey.shape)
    return (np.where(grey > 150, 255, 0) if wear.bilevel else grey.clip(0, 255)).astype(np.uint8)


def bound(path, images, dpi=CLEAN.dpi):
    """Write a PDF with one image for each page, and return its path."""
    with pdfium.PdfDocument.new() as document:
        for image in images:
            encoded = io.BytesIO()
            Image.fromarray(np.ascontiguousarray(image)).save(encoded, "JPEG", quality=80)
            height, width = (side * 72 / dpi for side in image.shape)
            picture = pdfium.PdfImage.new(document)
            picture.load_jpeg(encoded, inline=True)
            picture.set_matrix(pdfium.PdfMatrix().scale(width, height))
            page = document.new_page(width, height)
            page.insert_obj(picture)
            page.gen_content()
        document.save(path)
    return path


def spliced(path, *parts):
    """Write a PDF of the given (file, page numbers from 1), and return its path."""
    with pdfium.PdfDocument.new() as document:
        for file, numbers in parts:
            with pdfium.PdfDocument(file) as source:
                document.import_pages(source, [number - 1 for number in numbers])
        document.save(path)
    return path
