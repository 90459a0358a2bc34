"""Reads what `klique skeleton make` writes with programs that are not ours.

Usage: python3 tests/export/check.py PATH/TO/klique

Needs the packages in .ci/requirements.txt, and Debian's poppler-utils and fonts-noto-core.
"""

import html
import json
import re
import subprocess
import unittest
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from xml.etree import ElementTree

import ipuz  # type: ignore[import-untyped]
import puz  # type: ignore[import-untyped, unused-ignore]
from fontTools.fontBuilder import FontBuilder  # type: ignore[import-untyped]
from fontTools.pens.t2CharStringPen import (  # type: ignore[import-untyped]
    T2CharStringPen,
)
from making import AWKWARD, HEBREW, HINDI, Making, as_word, run


def squeezed(text: str) -> str:
    return "".join(text.split())


def font_of_squares(letters: str, variable: bool) -> bytes:
    """An OpenType font, with CFF or CFF2 outlines, in which each letter is a black square."""
    names = [".notdef", *(f"uni{ord(letter):04X}" for letter in letters)]
    pen = T2CharStringPen(None if variable else 1000, None, CFF2=variable)
    pen.moveTo((0, 0))
    for corner in ((1000, 0), (1000, 1000), (0, 1000)):
        pen.lineTo(corner)
    pen.closePath()
    outlines = {name: pen.getCharString() for name in names}

    font = FontBuilder(1000, isTTF=False)
    font.setupGlyphOrder(names)
    font.setupCharacterMap(dict(zip(map(ord, letters), names[1:], strict=True)))
    font.setupNameTable({"familyName": "Squares", "psName": "Squares"})
    if variable:
        font.setupFvar([("wght", 400, 400, 700, "Weight")], [])
        font.setupCFF2(outlines, regions=[{"wght": (0, 1, 1)}])
    else:
        font.setupCFF("Squares", {}, outlines, {})
    font.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    font.setupHorizontalHeader(ascent=1000, descent=0)
    file = BytesIO()
    font.save(file)
    return file.getvalue()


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


class Readers(Making):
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
        expected = {as_word(answer): clue for answer, clue in AWKWARD.items()}
        self.assertEqual(found, {**expected, "ICECREAM": "1 < 2 & 3 (3,5)"})
        self.assertEqual(clues, {})

    def test_ipuz_takes_any_script_and_revealed_words(self) -> None:
        for clues in (HINDI, HEBREW):
            word = next(iter(clues))
            puzzle = json.loads(self.make(clues, "ipuz", "--reveal", word).read_text())
            # This validator does not know `cells`, which only right-to-left puzzles have.
            for clue in puzzle["clues"]["Across"] + puzzle["clues"]["Down"]:
                self.assertEqual(bool(clue.pop("cells", None)), clues is HEBREW)
            rows = ipuz.read(json.dumps(puzzle))["puzzle"]
            given = "".join(
                cell["value"] for row in rows for cell in row if isinstance(cell, dict)
            )
            self.assertEqual(sorted(given), sorted(word))

    def test_the_cells_of_each_hebrew_clue_spell_its_answer(self) -> None:
        clues = {
            **HEBREW,
            "שלום": "ברכה",
            "מורה": "בכיתה",
            "חלון": "בקיר",
            "שמש": "בשמיים",
        }
        puzzle = json.loads(self.make(clues, "ipuz").read_text())
        found = {}
        for clue in puzzle["clues"]["Across"] + puzzle["clues"]["Down"]:
            cells = [(y - 1, x - 1) for x, y in clue["cells"]]
            self.assertEqual(puzzle["puzzle"][cells[0][0]][cells[0][1]], clue["number"])
            word = "".join(puzzle["solution"][row][col] for row, col in cells)
            found[word] = clue["clue"]
        self.assertLessEqual(found.items(), clues.items())
        self.assertGreaterEqual(len(found), 5)

    def test_puz_passes_its_checksums_and_pairs_clues_with_words(self) -> None:
        for clues in (
            AWKWARD,
            {**AWKWARD, "meteor": "Метеор"},
            {**AWKWARD, "éther": "Air"},
        ):
            puzzle = puz.read(
                str(
                    self.make(
                        clues, "puz", "--word-bank", "--reveal=orbit", "--author=Zoë"
                    )
                )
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
            self.assertEqual(puzzle.author, "Zoë")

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

    def test_pdf_of_versions_has_the_keys_last_and_each_sheet_marked(self) -> None:
        pdf = self.make(AWKWARD, "pdf", "--versions=3", "--title=Sky")
        pages = run("pdftotext", "-raw", pdf, "-").split("\f")[:-1]
        self.assertEqual(
            [(re.findall("Sky.*", page), "Answer key" in page) for page in pages],
            [([f"Sky (Version {n})"], key) for key in (False, True) for n in (1, 2, 3)],
        )

    def test_pdf_without_shading_saves_the_grey_ink(self) -> None:
        def grey(*flags: str) -> int:
            pdf = self.make(AWKWARD, "pdf", *flags)
            picture = ["pdftoppm", "-gray", "-r", "36", "-l", "1", str(pdf)]
            return subprocess.check_output(picture).count(205)

        self.assertLess(grey("--no-shading") * 20, grey())

    def test_ipuz_with_a_zero_is_valid(self) -> None:
        file = self.make({"007": "Agent", "1066": "Hastings"}, "ipuz")
        puzzle = ipuz.read(file.read_text())
        cells = [cell for row in puzzle["solution"] for cell in row]
        self.assertIn("0", cells)
        self.assertNotIn(str(puzzle["empty"]), cells)

    def test_pdf_embeds_a_subset_of_a_system_font(self) -> None:
        pdf = self.make(HINDI, "pdf")
        fonts = run("pdffonts", pdf).splitlines()[2:]
        self.assertTrue(any("Devanagari" in font for font in fonts), fonts)
        for font in fonts:
            self.assertRegex(font, "yes yes yes")
        self.assertIn("मछली", squeezed(run("pdftotext", "-raw", pdf, "-")))

    def test_pdf_has_the_author_and_goes_without_an_emoji(self) -> None:
        flags = (
            "--title=Spring 🌱 words",
            "--author=Zoë",
            "--lengths",
            "--large-print",
        )
        pdf = self.make(AWKWARD, "pdf", *flags)
        self.assertRegex(run("pdfinfo", pdf), "Author: +Zoë\n")
        text = run("pdftotext", "-raw", pdf, "-")
        self.assertRegex(text, "Spring (🌱 )?words\nZoë\n")
        self.assertIn("Étoilefilante(6)", squeezed(text))

    def test_pdf_draws_either_kind_of_postscript_font_and_can_be_searched(self) -> None:
        for variable in (False, True):
            font = self.folder / "squares.otf"
            font.write_bytes(font_of_squares("甲乙", variable))
            pdf = self.make(AWKWARD, "pdf", "--title=甲乙甲", f"--font={font}")
            self.assertIn("甲乙甲", squeezed(run("pdftotext", "-raw", pdf, "-")))
            self.assertEqual("Squares" in run("pdffonts", pdf), not variable)
            # Three black squares of 21 points, side by side, at a pixel a point.
            picture = [
                "pdftoppm",
                "-gray",
                "-r",
                "72",
                "-l",
                "1",
                "-H",
                "100",
                str(pdf),
            ]
            pixels = subprocess.check_output(picture)
            self.assertGreaterEqual(pixels.count(bytes(60)), 18)


if __name__ == "__main__":
    unittest.main()
