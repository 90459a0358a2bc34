"""Reads what `klique skeleton make` writes with programs that are not ours.

Usage: python3 tests/export/check.py PATH/TO/klique

Needs the packages in .ci/requirements.txt, and Debian's poppler-utils, chromium and fonts-noto-core.
"""

import html
import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import ipuz  # type: ignore[import-untyped]
import puz  # type: ignore[import-untyped, unused-ignore]
from playwright.sync_api import Page, sync_playwright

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
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def as_word(answer: str) -> str:
    return answer.replace(" ", "").upper()


def squeezed(text: str) -> str:
    return "".join(text.split())


class Case(unittest.TestCase):
    def make(self, clues: dict[str, str], extension: str, *flags: str) -> Path:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        words, puzzle = folder / "words.json", folder / f"puzzle.{extension}"
        words.write_text(
            json.dumps([{"word": word, "clue": clue} for word, clue in clues.items()])
        )
        run(
            KLIQUE,
            "skeleton",
            "make",
            words,
            "-o",
            puzzle,
            "--steps=200000",
            "--threads=1",
            *flags,
        )
        return puzzle


def runs_of(grid: list[list[str]]) -> Iterator[tuple[int, tuple[int, int], str, str]]:
    """Numbers a grid by the usual rule: each word's number, start, direction and letters."""
    letters = {
        (r, c): cell
        for r, row in enumerate(grid)
        for c, cell in enumerate(row)
        if cell != "#"
    }
    starts: list[tuple[int, int]] = []
    for row, col in letters:
        for direction, down, right in (("Across", 0, 1), ("Down", 1, 0)):
            word = ""
            while cell := letters.get(
                (row + down * len(word), col + right * len(word))
            ):
                word += cell
            if len(word) > 1 and (row - down, col - right) not in letters:
                if (row, col) not in starts:
                    starts.append((row, col))
                yield len(starts), (row, col), direction, word


class Readers(Case):
    def test_ipuz_is_valid_and_its_numbers_lead_to_the_right_clues(self) -> None:
        puzzle: dict[str, Any] = ipuz.read(
            self.make(AWKWARD, "ipuz", "--size=9x11", "--word-bank").read_text()
        )
        self.assertEqual(puzzle["dimensions"], {"height": 9, "width": 11})
        for grid in (puzzle["puzzle"], puzzle["solution"]):
            self.assertEqual([len(row) for row in grid], [11] * 9)
        clues = {
            (way, clue["number"]): clue["clue"]
            for way, each in puzzle["clues"].items()
            for clue in each
        }
        found = {}
        for number, (row, col), direction, word in runs_of(puzzle["solution"]):
            self.assertEqual(puzzle["puzzle"][row][col], number)
            found[word] = html.unescape(clues.pop((direction, number)))
        self.assertEqual(
            found, {as_word(answer): clue for answer, clue in AWKWARD.items()}
        )
        self.assertEqual(clues, {})

    def test_ipuz_takes_any_script_and_revealed_words(self) -> None:
        for clues in (HINDI, HEBREW):
            word = next(iter(clues))
            rows = ipuz.read(self.make(clues, "ipuz", "--reveal", word).read_text())[
                "puzzle"
            ]
            given = "".join(
                cell["value"] for row in rows for cell in row if isinstance(cell, dict)
            )
            self.assertEqual(sorted(given), sorted(word))

    def test_puz_passes_its_checksums_and_pairs_clues_with_words(self) -> None:
        for clues in (
            AWKWARD,
            {**AWKWARD, "meteor": "Метеор"},
            {**AWKWARD, "éther": "Air"},
        ):
            puzzle = puz.read(
                str(self.make(clues, "puz", "--word-bank", "--reveal=orbit"))
            )
            numbering = puzzle.clue_numbering()
            found = {}
            for entries, stride in (
                (numbering.across, 1),
                (numbering.down, puzzle.width),
            ):
                for entry in entries:
                    found[puzzle.solution[entry["cell"] :: stride][: entry["len"]]] = (
                        entry["clue"]
                    )
            expected = {as_word(answer): clue for answer, clue in clues.items()}
            self.assertEqual(found, {**expected, "ICECREAM": "1 < 2 & 3 (3,5)"})
            self.assertEqual(re.sub("[-.]", "", puzzle.fill), "ORBIT")
            self.assertIn("ice cream", puzzle.notes)

    def test_svg_is_well_formed_and_shows_clues_as_typed(self) -> None:
        text = "".join(
            ElementTree.parse(self.make(AWKWARD, "svg")).getroot().itertext()
        )
        for clue in AWKWARD.values():
            self.assertIn(squeezed(clue), squeezed(text))

    def test_pdf_has_its_paper_size_its_clues_and_the_key_on_a_page_of_its_own(
        self,
    ) -> None:
        for paper in ("A4", "letter"):
            pdf = self.make(AWKWARD, "pdf", "--paper", paper, "--title", "Sky <b>")
            self.assertRegex(
                run("pdfinfo", pdf), rf"(?s)Title: +Sky <b>\n.*Pages: +2\n.*\({paper}\)"
            )
            worksheet, key, _ = run("pdftotext", "-raw", pdf, "-").split("\f")
            for answer, clue in AWKWARD.items():
                self.assertIn(squeezed(clue), squeezed(worksheet))
                self.assertNotIn(answer, worksheet.lower())
                self.assertIn(answer, key)

    def test_pdf_embeds_a_subset_of_a_system_font(self) -> None:
        pdf = self.make(HINDI, "pdf")
        fonts = run("pdffonts", pdf).splitlines()[2:]
        self.assertTrue(any("Devanagari" in font for font in fonts), fonts)
        for font in fonts:
            self.assertRegex(font, "yes yes yes")
        self.assertIn("मछली", squeezed(run("pdftotext", "-raw", pdf, "-")))


class Browser(Case):
    @contextmanager
    def solving(
        self, clues: dict[str, str], *flags: str, phone: bool = False
    ) -> Iterator[Page]:
        """Opens the puzzle, and fails on any script error or request for another file."""
        address = self.make(clues, "html", *flags).as_uri()
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium")
            )
            page = browser.new_page(
                viewport={"width": 360 if phone else 1100, "height": 700},
                has_touch=phone,
            )
            events: list[str] = []
            page.on("pageerror", lambda error: events.append(str(error)))
            page.on("request", lambda request: events.append(request.url))
            page.goto(address)
            yield page
        self.assertEqual(set(events), {address})

    def letters(self, page: Page, selector: str = "input") -> str:
        return "".join(cell.input_value() for cell in page.locator(selector).all())

    def test_the_keyboard_alone_solves_it(self) -> None:
        with self.solving(AWKWARD) as page:
            page.keyboard.press("Tab")
            for _ in AWKWARD:
                current = page.inner_text("#current")
                answer = next(
                    answer for answer, clue in AWKWARD.items() if clue in current
                )
                # Enter goes to a word's first empty cell, and Home to its first.
                page.keyboard.press("Home")
                page.keyboard.type(as_word(answer).lower())
                page.keyboard.press("Enter")
            self.assertEqual(page.inner_text("#status"), "Solved!")
            page.reload()
            self.assertEqual(page.inner_text("#status"), "Solved!")

    def test_check_erase_and_reveal_on_a_phone(self) -> None:
        with self.solving(AWKWARD, "--word-bank", phone=True) as page:
            self.assertLessEqual(
                page.evaluate("document.documentElement.scrollWidth"), 360
            )
            page.get_by_role("button", name="dirty snowball").tap()
            page.keyboard.type("comix")
            page.tap("#check")
            self.assertEqual(self.letters(page, "[aria-invalid]"), "IX")
            page.locator("[aria-invalid]").last.tap()
            page.keyboard.press("Backspace")
            page.keyboard.press("Backspace")
            self.assertEqual(self.letters(page), "COM")
            page.tap("#reveal-word")
            self.assertEqual(self.letters(page, ".revealed"), "ET")
            self.assertEqual(page.inner_text(".used"), "comet")
            page.on("dialog", lambda dialog: dialog.accept())
            page.tap("#reveal-all")
            self.assertEqual(page.inner_text("#status"), "Solved!")
            page.tap("#restart")
            self.assertEqual(self.letters(page), "")

    def test_a_given_word_cannot_be_typed_over(self) -> None:
        with self.solving(AWKWARD, "--reveal=comet") as page:
            page.get_by_role("button", name="dirty snowball").click()
            page.keyboard.type("xxxxx")
            page.keyboard.press("Backspace")
            self.assertEqual(self.letters(page), "COMET")

    def test_other_scripts_are_typed_key_by_key(self) -> None:
        for clues in (HINDI, HEBREW):
            with self.solving(clues) as page:
                for answer, clue in clues.items():
                    page.get_by_role("button", name=clue).click()
                    page.keyboard.press("Home")
                    page.keyboard.type(answer)
                self.assertEqual(page.inner_text("#status"), "Solved!")

    def test_hebrew_runs_to_the_left(self) -> None:
        with self.solving(HEBREW) as page:
            page.locator("button[id^=across]").click()
            left_edge = "document.activeElement.getBoundingClientRect().left"
            start = page.evaluate(left_edge)
            page.keyboard.press("ArrowLeft")
            self.assertLess(page.evaluate(left_edge), start)

    def test_a_word_from_an_input_method_spreads_over_its_cells(self) -> None:
        with self.solving({"さくら": "Cherry", "くるま": "Car"}) as page:
            page.get_by_role("button", name="Cherry").click()
            session = page.context.new_cdp_session(page)
            for text in ("s", "さ", "さk", "さくら"):
                caret = {"selectionStart": len(text), "selectionEnd": len(text)}
                session.send("Input.imeSetComposition", {"text": text, **caret})
            session.send("Input.insertText", {"text": "さくら"})
            self.assertEqual(
                [cell.input_value() for cell in page.locator("input.active").all()],
                list("さくら"),
            )


if __name__ == "__main__":
    unittest.main()
