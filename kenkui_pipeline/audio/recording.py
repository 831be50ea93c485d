"""Speaks the portions that the store lacks, a thread for each job, and keeps each as it ends."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

import numpy as np
import pyarrow as pa

from kenkui_pipeline.audio import m4b
from kenkui_pipeline.audio.portions import Portion
from kenkui_pipeline.audio.voice import Samples, Voice
from kenkui_pipeline.errors import CancelledError, SpeechError
from kenkui_pipeline.progress import Control
from kenkui_pipeline.store.entries import Entry, Store
from kenkui_steps.errors import KenkuiError
from kenkui_steps.hashing import digest

STAGE = "speech"
PACKETS = "packets"
POLL_SECONDS = 0.2


class Recording:
    def __init__(self, store: Store, book: str, voice: Voice) -> None:
        self._store, self._book, self._voice = store, book, voice
        self._stop = threading.Event()
        self._spoken: list[None] = []  # an item for each paragraph: appending needs no lock

    def of(self, portions: Sequence[Portion], control: Control) -> dict[Portion, Entry]:
        entries = {
            portion: entry
            for portion in portions
            if (entry := self._store.find(self._book, STAGE, self._key(portion)))
        }
        missing = [portion for portion in dict.fromkeys(portions) if portion not in entries]
        total = sum(map(len, portions))
        cached = total - sum(map(len, missing))
        control.report("speech", cached, total)
        with ThreadPoolExecutor(control.jobs, "speech") as pool:
            try:
                futures = {pool.submit(self._record, portion): portion for portion in missing}
                waiting, reported = set(futures), 0
                while waiting:
                    done, waiting = wait(waiting, POLL_SECONDS, FIRST_EXCEPTION)
                    entries |= {futures[future]: future.result() for future in done}
                    control.check()
                    if reported < len(self._spoken):
                        reported = len(self._spoken)
                        control.report("speech", cached + reported, total)
            finally:
                self._stop.set()
                pool.shutdown(cancel_futures=True)
        return entries

    def _key(self, portion: Portion) -> str:
        return digest(m4b.VERSION, self._voice.identity, self._voice.sample_rate, portion)

    def _record(self, portion: Portion) -> Entry:
        started = time.perf_counter()
        try:
            packets = m4b.encode(self._sounds(portion), self._voice.sample_rate)
        except KenkuiError:
            raise
        except Exception as error:
            raise SpeechError(f"The voice failed: {error!r}") from error
        tables = {PACKETS: pa.table({PACKETS: pa.array(packets, pa.binary())})}
        facts = {PACKETS: len(packets), "seconds": round(time.perf_counter() - started, 4)}
        place = self._book, STAGE, self._key(portion)
        published = self._store.publish(*place, tables, facts)
        return self._store.find(*place) or published  # which would hold the sound in memory

    def _sounds(self, portion: Portion) -> Iterator[Samples]:
        speak = self._voice.start()
        for text, pause in portion:
            for sound in speak(text):
                if self._stop.is_set():
                    raise CancelledError("Cancelled.")
                yield sound
            yield np.zeros(round(pause * self._voice.sample_rate), np.float32)
            self._spoken.append(None)
