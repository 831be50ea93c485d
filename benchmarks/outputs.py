"""What the review page, `probe` and `speak` cost.

    python benchmarks/outputs.py review BOOK.pdf    # needs chromium
    python benchmarks/outputs.py probe
    python benchmarks/outputs.py speak BOOK         # needs an installed voice

Runs on Linux and macOS.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from speed import measure

from kenkui_pipeline import book
from kenkui_pipeline.audio.voices import find_voice, voice_for
from kenkui_pipeline.home import home_folder

RUNS = 5
COMMAND = [sys.executable, "-m", "kenkui_pipeline"]
PAINTED = """async () => {
  await document.querySelector("#sheet img").decode();
  await new Promise(requestAnimationFrame);
  return performance.now() / 1000;
}"""
# Piper by itself, with its own settings but for one thread, and nothing done with the sound.
ENGINE = """import json, sys, onnxruntime, piper
model, script = sys.argv[1:]
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
config = piper.PiperConfig.from_dict(json.load(open(model + ".json")))
voice = piper.PiperVoice(onnxruntime.InferenceSession(model, options), config)
for text in json.load(open(script)):
    for chunk in voice.synthesize(text): pass
"""


def review(folder: Path, source: str) -> None:
    from playwright.sync_api import sync_playwright

    measure([*COMMAND, "prepare", source], folder)
    writing = [*COMMAND, "prepare", source, "-f", "review", "-o", folder]
    first, again = measure(writing, folder), measure(writing, folder)
    (written,) = folder.glob("*.review.html")
    seconds, cpu = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(RUNS):
            page = browser.new_page()
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable")
            page.goto(f"{written.as_uri()}#page=200")
            seconds.append(page.evaluate(PAINTED))
            metrics = session.send("Performance.getMetrics")["metrics"]
            cpu += (each["value"] for each in metrics if each["name"] == "ProcessTime")
            page.close()
    print(f"{written.stat().st_size / 1e6:.1f} MB")
    print(f"opens in {median(seconds):.2f} s, {median(cpu):.2f} CPU s of the page's process")
    print(f"written in {first.cpu:.1f} CPU s, and again in {again.cpu:.1f}")


def probe(folder: Path) -> None:
    import typst

    page = "= Chapter\n" + "#lorem(60)\n\n" * 8 + "#pagebreak(weak: true)\n"
    (folder / "long.pdf").write_bytes(typst.compile(f"#for _ in range(1000) [\n{page}]".encode()))
    cost = min(measure([*COMMAND, "probe", folder / "long.pdf"], folder) for _ in range(RUNS))
    print(f"1,000 tagged pages: {cost.cpu:.2f} CPU s, {cost.wall:.2f} s")


def speak(folder: Path, source: str) -> None:
    prepared = book(source, home=folder).prepare()
    voice = find_voice(voice_for(prepared.inspect().language, home_folder()), home_folder())
    (folder / "script.json").write_text(json.dumps(prepared.script()))
    costs = {
        "Piper alone": [sys.executable, "-c", ENGINE, voice, folder / "script.json"],
        "speak": [*COMMAND, "speak", source, "--voice", voice],
        "speak, cached": [*COMMAND, "speak", source, "--voice", voice],
    }
    for name, command in costs.items():
        cost = measure(command, folder)
        print(f"{name}: {cost.cpu:.1f} CPU s, {cost.wall:.1f} s, {cost.memory / 1e6:.0f} MB")


if __name__ == "__main__":
    tasks = {"review": review, "probe": probe, "speak": speak}
    if sys.argv[1:2] not in ([name] for name in tasks):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        tasks[sys.argv[1]](Path(scratch), *sys.argv[2:])
