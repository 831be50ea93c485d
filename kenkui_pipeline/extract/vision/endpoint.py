"""An OpenAI-compatible endpoint. It is called from the parent: a worker needs no network."""

from __future__ import annotations

import base64
import os
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from kenkui_pipeline.errors import VisionError
from kenkui_pipeline.options import VISION_KEY_VARIABLE

RETRIES = 4
BACKOFF_SECONDS = 1.0  # doubled at each try
MAX_WAIT_SECONDS = 60  # however long the server asks for
MAX_TOKENS = 4096  # a dense page has half as many
MAX_SHOWN = 200  # characters of a refusal
_PASSING = (408, 429, 500, 502, 503, 504)


def ask(url: str, model: str, prompt: str, png: bytes, timeout: float) -> tuple[str, bool]:
    """The answer, and whether the model finished it."""
    image = {"url": f"data:image/png;base64,{base64.b64encode(png).decode()}"}
    content = [{"type": "text", "text": prompt}, {"type": "image_url", "image_url": image}]
    request = {
        "model": model,
        "messages": [{"role": "user", "content": content}],
        "temperature": 0,
        "max_tokens": MAX_TOKENS,
    }
    response = _post(url, request, timeout)
    try:
        choice = response.json()["choices"][0]
        answer = choice["message"]["content"]
        if not isinstance(answer, str):
            raise TypeError
    except (LookupError, TypeError, ValueError) as error:
        raise VisionError(f"The vision endpoint {url} sent no chat completion.") from error
    return answer, choice.get("finish_reason") not in ("length", "content_filter")


def _post(url: str, request: dict[str, Any], timeout: float) -> requests.Response:
    key = os.environ.get(VISION_KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise VisionError(f"{VISION_KEY_VARIABLE} holds characters that no key has.")
    retry = Retry(
        RETRIES,
        read=1,  # each of these has waited the whole time limit
        allowed_methods=None,
        status_forcelist=_PASSING,
        backoff_factor=BACKOFF_SECONDS,
        retry_after_max=MAX_WAIT_SECONDS,
        raise_on_status=False,
    )

    def sign(prepared: requests.PreparedRequest) -> requests.PreparedRequest:
        if key:
            prepared.headers["Authorization"] = f"Bearer {key}"
        return prepared

    with requests.Session() as session:
        session.mount(url, HTTPAdapter(max_retries=retry))
        try:
            response = session.post(
                f"{url.rstrip('/')}/chat/completions",
                json=request,
                auth=sign,
                timeout=timeout,
                allow_redirects=False,  # pages go only where the user said
            )
        except requests.RequestException as error:
            slow = "timed out" in str(error)
            how = f"gave no answer in {timeout:g} s (--timeout)" if slow else "cannot be reached"
            raise VisionError(f"The vision endpoint {url} {how}.") from error
    if response.status_code != 200:
        said = " ".join((response.text.replace(key, "…") if key else response.text).split())
        hint = f" Check {VISION_KEY_VARIABLE}." if response.status_code in (401, 403) else ""
        raise VisionError(
            f"The vision endpoint {url} answered {response.status_code}: {said[:MAX_SHOWN]}{hint}"
        )
    return response
