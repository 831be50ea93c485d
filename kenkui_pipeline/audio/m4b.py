"""AAC packets, and the M4B file that holds them. Joining packets needs no second encoding."""

from __future__ import annotations

import io
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image

from kenkui_pipeline.audio.voice import Samples
from kenkui_pipeline.errors import SpeechError
from kenkui_pipeline.export.cover import Cover

VERSION = 1  # raise it whenever the same sound can give other packets
BIT_RATE = 48_000  # ample for one voice: 22 MB an hour
PACKET_SAMPLES = 1024
# The default coder takes 15% of the time that Piper does, and this one 4%.
_CODER = {"aac_coder": "fast", "flags": "+bitexact"}
# Without version strings the same speech gives the same bytes. Players want the index first.
_CONTAINER = {"brand": "M4B ", "fflags": "+bitexact", "movflags": "+faststart"}
_AUDIOBOOK = "2"  # among Apple's media types


def encode(sounds: Iterable[Samples], rate: int) -> list[bytes]:
    coder = av.CodecContext.create("aac", "w")
    if rate not in coder.codec.audio_rates:
        raise SpeechError(f"AAC cannot hold a voice of {rate} samples a second.")
    coder.sample_rate, coder.layout, coder.format, coder.bit_rate = rate, "mono", "fltp", BIT_RATE
    coder.options = dict(_CODER)
    packets: list[bytes] = []
    for sound in sounds:
        if len(sound):
            samples = np.ascontiguousarray(sound, np.float32).reshape(1, -1)
            frame = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
            frame.sample_rate = rate
            packets += map(bytes, coder.encode(frame))
    return [*packets, *map(bytes, coder.encode(None))]


def write_m4b(
    path: Path,
    packets: Iterable[bytes],
    rate: int,
    chapters: Sequence[tuple[str, int]],
    tags: Mapping[str, str],
    cover: Cover | None,
) -> None:
    """`chapters` are titles, each with its length in packets."""
    tick = Fraction(1, rate)
    marks, start = [], 0
    for number, (title, length) in enumerate(chapters):
        end = start + length * PACKET_SAMPLES
        span = {"start": start, "end": end, "time_base": tick}
        marks.append({"id": number, "metadata": {"title": title}, **span})
        start = end
    with av.open(str(path.absolute()), "w", "mp4", container_options=dict(_CONTAINER)) as file:
        file.metadata.update(tags, genre="Audiobook", media_type=_AUDIOBOOK)
        file.set_chapters(marks)
        stream = file.add_stream("aac", rate, dict(_CODER), layout="mono", bit_rate=BIT_RATE)
        if cover:
            _attach(file, cover)
        for at, content in enumerate(packets):
            packet = av.Packet(content)
            packet.stream, packet.time_base, packet.is_keyframe = stream, tick, True
            packet.pts = packet.dts = at * PACKET_SAMPLES
            packet.duration = PACKET_SAMPLES
            file.mux_one(packet)


def _attach(file: Any, cover: Cover) -> None:
    with Image.open(io.BytesIO(cover.content)) as image:
        width, height = image.size
    codec = "png" if cover.suffix == ".png" else "mjpeg"
    stream = file.add_mux_stream(codec, width=width, height=height)
    stream.disposition = av.stream.Disposition.attached_pic
    packet = av.Packet(cover.content)
    packet.stream, packet.time_base, packet.pts, packet.dts = stream, Fraction(1), 0, 0
    file.mux_one(packet)
