"""A voice that needs no model, and a reader of the audiobooks that it makes."""

from typing import NamedTuple

import av
import numpy as np

RATE = 8000
HUM = (0.5 * np.sin(np.arange(RATE // 4) * 0.3)).astype(np.float32)


class RecordingVoice:
    """Hums for a quarter of a second for each text, and notes the text."""

    sample_rate = RATE

    def __init__(self, identity="recording", before=lambda text: None):
        self.identity, self.before, self.heard = identity, before, []

    def start(self):
        return self.speak

    def speak(self, text):
        self.before(text)
        self.heard.append(text)
        yield HUM


class Audiobook(NamedTuple):
    tags: dict
    chapters: list  # title, start and end in seconds
    sound: np.ndarray
    rate: int
    cover: bytes


def listen(path):
    with av.open(str(path)) as file:
        chapters = [
            (c["metadata"]["title"], *(float(c[at] * c["time_base"]) for at in ("start", "end")))
            for c in file.chapters()
        ]
        frames, cover = [], b""
        for packet in file.demux():
            if packet.stream.type == "audio":
                frames += (frame.to_ndarray()[0] for frame in packet.decode())
            elif packet.stream.type == "video":
                cover += bytes(packet)
        rate = file.streams.audio[0].rate
        return Audiobook(dict(file.metadata), chapters, np.concatenate(frames), rate, cover)
