"""What the tests of the HTML player share."""

import sys
from pathlib import Path
from typing import Any

from making import Making
from playwright.sync_api import Page, expect

sys.path.insert(0, str(Path(__file__).parents[1]))
from browsers import BrowserTest, also_in_firefox

__all__ = ["RING", "Solving", "also_in_firefox", "answer", "choose", "letters", "see"]

RING = {"cat": "It purrs", "cow": "It moos", "ten": "Five twice", "win": "Come first"}


class Solving(Making, BrowserTest):
    tab: Page | None = None

    def open(self, puzzle: Path, *size: int, **options: Any) -> Page:
        """Shows the puzzle, says yes to its questions, and fails if it asks for another file."""
        page = self.new_page(*size, **options)
        page.on("dialog", lambda dialog: dialog.accept())
        requested: list[str] = []
        page.on("request", lambda request: requested.append(request.url))
        own = self.folder.as_uri()
        self.addCleanup(
            lambda: self.assertEqual([url for url in requested if own not in url], [])
        )
        page.goto(puzzle.as_uri())
        return page

    def solve(self, clues: dict[str, str] | Path, *flags: str) -> Page:
        """Shows a new puzzle. A test's puzzles share one tab, which is slow to open."""
        puzzle = self.make(clues, "html", *flags)
        if self.tab:
            self.tab.goto(puzzle.as_uri())
        else:
            self.tab = self.open(puzzle)
        return self.tab


def choose(page: Page, clue: str) -> None:
    page.locator(".clues button", has_text=clue).click()


def answer(page: Page, clue: str, text: str) -> str:
    """Types `text` for a clue, and returns what its cells then show, with bars between them."""
    choose(page, clue)
    page.keyboard.type(text)
    return letters(page, "input.active", "|")


def letters(page: Page, selector: str = "input", between: str = "") -> str:
    cells = page.locator(selector)
    return between.join(cells.evaluate_all("all => all.map(cell => cell.value)"))


def see(page: Page, status: str) -> None:
    expect(page.locator("#status")).to_have_text(status)
