"""Makes puzzles with the program that the first argument names."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

KLIQUE = sys.argv.pop(1)
AWKWARD = {
    "planet": "<script>alert(1)</script>",
    "ice cream": "1 < 2 & 3",
    "comet": 'A "dirty snowball" &amp; its tail',
    "meteor": "Étoile filante",
    "orbit": "</svg> ]]> <!--",
    "crater": "A \\ (bowl)",
}
HINDI = {"नमस्ते": "अभिवादन", "मछली": "पानी की रानी"}
HEBREW = {"ספר": "קוראים בו", "פרח": "צומח בגינה"}


def run(*command: str | Path) -> str:
    ended = subprocess.run(command, check=False, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


def as_word(answer: str) -> str:
    return answer.replace(" ", "").upper()


class Making(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def make(self, words: dict[str, str] | Path, extension: str, *flags: str) -> Path:
        """A new file, from a list or from answers and their clues."""
        name = f"puzzle-{len(list(self.folder.iterdir()))}"
        puzzle = self.folder / f"{name}.{extension}"
        if isinstance(words, dict):
            entries = [{"word": word, "clue": clue} for word, clue in words.items()]
            words = self.folder / f"{name}.json"
            words.write_text(json.dumps(entries))
        search = ("--steps=20000", "--threads=1")
        run(KLIQUE, "skeleton", "make", words, "-o", puzzle, *search, *flags)
        return puzzle
