"""Uses the page of `klique serve` in real browsers.

Usage: python3 tests/web/browser.py PATH/TO/klique [-k PATTERN]

Needs the packages in .ci/requirements.txt, and chromium and firefox-esr on the PATH.
"""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from crossword_tab import Puzzles
from documents import Documents
from game_tabs import LightsOut, ShapeShifter
from lists import Lists
from saved_work import SavedWork
from served import Server

__all__ = ["Documents", "LightsOut", "Lists", "Puzzles", "SavedWork", "ShapeShifter"]

if __name__ == "__main__":
    Server.program = sys.argv.pop(1)
    unittest.main()
