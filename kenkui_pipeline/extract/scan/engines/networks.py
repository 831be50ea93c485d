"""RapidOCR's networks, and a lighter copy of its reader for the first look at each line."""

from __future__ import annotations

import re

import numpy as np
import onnxruntime

from kenkui_pipeline.extract.models import rapidocr_model
from kenkui_pipeline.extract.scan.render import Pixels

# The reader was trained on strips of both heights, and is shipped for the greater.
FULL_HEIGHT, LIGHT_HEIGHT = 48, 32
ROW = 16  # pixels of a strip for each row of the reader's last layer
IDEOGRAPH = re.compile("[\u2e80-\ua4cf\uac00-\ufaff\U00020000-\U0003ffff]")
# The reader picks among these by whim, which would look like doubt. Quotes are curled later.
_VARIANTS = dict(zip("“”‘’，；：！？（）¹²³", "\"\"'',;:!?()123", strict=True))
_ACCELERATORS = ("CUDAExecutionProvider", "DmlExecutionProvider")


class Network:
    def __init__(self, model: str | bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        onnxruntime.disable_telemetry_events()
        available = onnxruntime.get_available_providers()
        providers = [*(name for name in _ACCELERATORS if name in available), "CPUExecutionProvider"]
        self._session = onnxruntime.InferenceSession(model, options, providers)

    def run(self, grey: Pixels) -> Pixels:
        channel = grey.astype(np.float32) / 127.5 - 1
        batch = np.stack([channel] * 3)[np.newaxis]
        name = self._session.get_inputs()[0].name
        return np.asarray(self._session.run(None, {name: batch})[0][0])


class LineReader(Network):
    def __init__(self, model: str | bytes, height: int) -> None:
        super().__init__(model)
        self.height = height
        self.alphabet = _alphabet(self._session.get_modelmeta().custom_metadata_map["character"])
        index = {character: at for at, character in enumerate(self.alphabet)}
        self._variants = [(index[one], index[other]) for one, other in _VARIANTS.items()]

    def odds(self, strip: Pixels) -> Pixels:
        """Of each character of the alphabet, at each step along the strip."""
        odds = self.run(strip)
        for variant, usual in self._variants:
            odds[:, usual] += odds[:, variant]
            odds[:, variant] = 0
        return odds


def finder() -> Network:
    return Network(str(rapidocr_model("det")))


def full_reader() -> LineReader:
    return LineReader(str(rapidocr_model("rec")), FULL_HEIGHT)


def light_reader() -> LineReader:
    """The same weights on lower strips, and without the ideographs: just over half the work."""
    import onnx  # a cover or a title page is read without it

    model = onnx.load(rapidocr_model("rec"))
    (listed,) = (entry for entry in model.metadata_props if entry.key == "character")
    alphabet, graph = _alphabet(listed.value), model.graph
    kept = [at for at, character in enumerate(alphabet) if not IDEOGRAPH.match(character)]
    listed.value = "\n".join(alphabet[at] for at in kept[1:-1])
    for weights in graph.initializer:
        if weights.dims[-1:] == [len(alphabet)]:
            fewer = onnx.numpy_helper.to_array(weights)[..., kept]
            weights.CopyFrom(onnx.numpy_helper.from_array(fewer, weights.name))
    (pooling,) = (node for node in graph.node if node.op_type == "AveragePool")
    for attribute in pooling.attribute:
        if attribute.name in ("kernel_shape", "strides"):
            attribute.ints[0] = LIGHT_HEIGHT // ROW
    graph.input[0].type.tensor_type.shape.dim[2].dim_value = LIGHT_HEIGHT
    graph.output[0].type.tensor_type.shape.dim[2].dim_value = len(kept)
    del graph.value_info[:]
    return LineReader(model.SerializeToString(), LIGHT_HEIGHT)


def _alphabet(listed: str) -> list[str]:
    return ["", *listed.splitlines(), " "]
