"""Solves the HTML that `klique skeleton make` writes, in Chromium and Firefox.

Usage: python3 tests/export/player.py PATH/TO/klique

Needs the packages in .ci/requirements.txt, and Debian's chromium, firefox-esr and poppler-utils.
"""

import unittest

from player_layout import Layout
from player_progress import Progress
from player_spelling import Spelling
from player_typing import Typing

__all__ = ["Layout", "Progress", "Spelling", "Typing"]

if __name__ == "__main__":
    unittest.main()
