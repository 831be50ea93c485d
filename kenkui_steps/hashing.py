"""The digest behind every key and version."""

from __future__ import annotations

import hashlib
import json


def digest(*values: object) -> str:
    """SHA-256 of plain data, whatever the order of its dictionaries' keys."""
    canonical = json.dumps(values, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()
