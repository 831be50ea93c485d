"""Scores the corpus in the folder given, and fails if a figure is worse than its limit."""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

LIMITS = tomllib.loads(Path(__file__).with_name("corpus-limits.toml").read_text("utf-8"))


def totals(shared: Path) -> dict[str, dict[str, float]]:
    with tempfile.TemporaryDirectory() as scratch:
        books = [shared / "corpus" / kind for kind in ("typeset", "real")]
        prepare = ["env", f"KENKUI_PDF_HOME={scratch}", sys.executable, "-m", "kenkui_pipeline"]
        outputs = Path(scratch, "exports")
        subprocess.run([*prepare, "prepare", *books, "-f", "json", "-o", outputs], check=True)
        scoring = [sys.executable, shared / "score.py", outputs, "--json"]
        return json.loads(subprocess.check_output(scoring))


def main() -> int:
    worse = 0
    for group, figures in totals(Path(sys.argv[1])).items():
        for name, limit in LIMITS[group].items():
            value = figures[name]
            holds = limit.get("least", value) <= value <= limit.get("most", value)
            print(f"{group} {name}: {value:.2f}" + ("" if holds else f" is past {limit}"))
            worse += not holds
    return int(worse > 0)


if __name__ == "__main__":
    sys.exit(main())
