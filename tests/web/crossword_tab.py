"""Making and downloading a puzzle on the Crossword tab, as a teacher does."""

import json
import re
import signal
from collections import Counter

from browsers import also_in_firefox
from playwright.sync_api import expect
from served import LONG_LIST, RING, PageTest

AWKWARD = "word,clue\ncat,<script>alert(1)</script>\ncow,1 < 2 & 3\nten,X\nwin,Come first\nfuzz,Down\n"
FORMATS = ["HTML", "SVG", "ipuz", ".puz", "Text"]


class Puzzles(PageTest):
    @also_in_firefox
    def test_a_list_becomes_a_worksheet_by_keyboard_alone(self) -> None:
        self.tab_to(self.element("list-text"))
        self.page.keyboard.insert_text(AWKWARD)
        expect(self.field("Clue 1")).to_have_value("<script>alert(1)</script>")
        self.tab_to(self.page.get_by_label("Seconds"))
        self.page.keyboard.type("60\n")
        self.see("search-status", "no better layout")
        self.see("search-tally", "4 words on 3×3, 4 crossings")
        self.see("left-out", "FUZZ: shares no letter")
        letters = self.page.locator("#board span").all_inner_texts()
        self.assertEqual(sorted(letters), sorted("CATOWEIN"))
        self.tab_to(self.page.get_by_label("Title"))
        self.page.keyboard.type("Farm")
        file = self.download(self.page, lambda: self.press(self.button("Text")))
        self.assertEqual(file.name, "Farm.txt")
        self.assertIn(b"1 < 2 & 3", file.content)

    def test_every_format_downloads(self) -> None:
        self.button("Try an example").click()
        self.page.get_by_label("Seconds").fill("1")
        self.button("Make puzzle").click()
        self.see("search-status", "Done")
        self.page.get_by_label("Word bank").check()
        marks = {
            "Download PDF": b"%PDF",
            "HTML": b"Word bank",
            "SVG": b"Word bank",
            "ipuz": b"ipuz.org",
            ".puz": b"ACROSS&DOWN",
        }
        for name, mark in marks.items():
            self.assertIn(mark, self.file(name), name)

    @also_in_firefox
    def test_a_corrected_clue_is_in_the_very_next_download(self) -> None:
        self.make()
        grid, pdf = self.grid(), self.file("Download PDF")
        self.retype("Clue 1", "It purrs")
        for name in FORMATS:
            self.assertIn(b"It purrs", self.file(name), name)
        self.assertNotEqual(self.file("Download PDF"), pdf)
        self.assertEqual(self.grid(), grid)
        expect(self.element("search-stale")).to_be_hidden()

    @also_in_firefox
    def test_a_new_word_outdates_the_puzzle_and_one_click_updates_it(self) -> None:
        self.make()
        across = re.findall(r"(\w+), across", self.grid())
        self.type_line("scow,A flat boat")
        self.see("search-stale", "Out of date")
        expect(self.element("search-status")).not_to_contain_text("No word")
        self.assertNotIn(b"flat boat", self.file())
        self.see("download-status", "out of date")
        self.retype("Answer 5", "yarn")
        self.button("Update puzzle").click()
        self.see("search-status", "Updated")
        expect(self.element("search-stale")).to_be_hidden()
        self.assertLessEqual(
            set(across), set(re.findall(r"(\w+), across", self.grid()))
        )

    def test_an_update_keeps_the_other_words_where_they_were(self) -> None:
        def places() -> dict[str, tuple[str, int, int]]:
            found = re.findall(
                r"(\w+), (\w+) from row (\d+), column (\d+)", self.grid()
            )
            return {word: (way, int(r), int(c)) for word, way, r, c in found}

        self.button("Try an example").click()
        self.page.get_by_label("Seconds").fill("1")
        self.button("Make puzzle").click()
        self.see("search-status", "Done")
        before = places()
        self.type_line("estuary,Where a river meets the tide")
        self.button("Update puzzle").click()
        self.see("search-status", "Updated. No word is left out")
        after = places()
        self.assertEqual(after.keys(), before.keys() | {"ESTUARY"})
        # The board may grow on any side, and a tight grid may have to let a few words go.
        shifts = Counter(
            (after[word][1] - row, after[word][2] - col)
            for word, (way, row, col) in before.items()
            if after[word][0] == way
        )
        self.assertGreater(max(shifts.values()), len(before) * 2 / 3, (before, after))
        self.assertIn(b"meets the tide", self.file())

    def test_a_puzzle_keeps_its_last_clues_when_its_words_are_gone(self) -> None:
        self.make()
        self.retype("Clue 1", "It purrs")
        self.see("clues", "It purrs")
        self.retype("Answer 1", "apple")
        self.button("Remove entry 2").click()
        self.see("search-stale", "Out of date")
        self.page.reload()
        self.see("search-stale", "Out of date")
        self.assertRegex(self.file(), b"(?s)(?=.*It purrs).*It moos")

    @also_in_firefox
    def test_a_failed_search_leaves_the_puzzle_and_its_error_goes_with_its_cause(
        self,
    ) -> None:
        self.make()
        grid = self.grid()
        for size, cause in [("15 by", "Size"), ("2", "No puzzle was found")]:
            self.page.get_by_label("Size").first.fill(size)
            self.see_nothing_in("search-error")
            self.button("Make puzzle").click()
            self.see("search-error", cause)
            self.assertEqual(self.grid(), grid)
        self.paste_list("word,points\ncat,-1\n")
        self.see_nothing_in("search-error")
        self.button("Make puzzle").click()
        self.see("search-error", "cannot be read")
        self.assertEqual(self.grid(), grid)
        self.element("list-text").clear()
        self.assertIn(b"It moos", self.file())

    def test_an_error_names_its_field_in_the_pages_own_words(self) -> None:
        self.paste_list(RING)
        for label, text, good in [
            ("Seed", "lucky", "7"),
            ("Seed", "9" * 25, "7"),
            ("Size", "big", ""),
            ("Size", "99", ""),
            ("How many", "1e1", ""),
        ]:
            self.retype(label, text)
            self.button("Make puzzle").click()
            self.see("search-error", f"{label}: give")
            self.retype(label, good)

    def test_blanking_and_the_grey_can_be_turned_off(self) -> None:
        self.make(RING.replace("It moos", "A cow moos"))
        self.assertIn(b"A _____ moos", self.file())
        self.see("download-status", "COW stood in its own clue")
        shaded = self.file("SVG")
        self.page.get_by_label("Grey between").uncheck()
        self.assertNotEqual(self.file("SVG"), shaded)
        self.page.get_by_label("Blank an answer").uncheck()
        self.assertIn(b"A cow moos", self.file())

    def test_a_busy_server_leaves_the_puzzle_and_its_seed(self) -> None:
        self.server.kill()
        self.server.start("--max-searches", "1")
        self.make()
        first, grid = self.page, self.grid()
        self.new_tab()
        self.button("New list").click()
        self.start_long_search()
        self.page = first
        self.button("Shuffle").click()
        self.see("search-error", "try again soon")
        self.assertEqual(self.grid(), grid)
        expect(self.page.get_by_label("Seed")).to_have_value("0")

    def test_shuffle_picks_other_words_and_has_a_way_back(self) -> None:
        self.page.get_by_label("How many").fill("8")
        self.page.get_by_label("Seconds").fill("0.5")
        self.make(LONG_LIST.read_text())
        self.see("search-status", "8 of the list's")
        grid, text = self.grid(), self.file()
        self.button("Shuffle").click()
        self.see("search-place", "2 of 2")
        self.see("search-status", "Done")
        shuffled = self.grid()
        self.assertNotEqual(shuffled, grid)
        self.button("Back").click()
        self.see_grid(grid)
        expect(self.page.get_by_label("Seed")).to_have_value("0")
        self.assertEqual(self.file(), text)
        self.button("Forward").click()
        self.see_grid(shuffled)
        self.button("Discard this grid").click()
        self.see_grid(grid)
        expect(self.element("search-history")).to_be_hidden()

    def test_the_board_has_the_numbers_and_the_given_letters_of_the_download(
        self,
    ) -> None:
        self.make()
        self.page.get_by_label("Words to reveal").fill("cow")
        expect(self.page.locator("#board .given")).to_have_count(3)
        shown = self.page.locator("#board [data-number]").evaluate_all(
            "cells => cells.map(cell => [cell.style.gridRowStart - 1,"
            " cell.style.gridColumnStart - 1, Number(cell.dataset.number)])"
        )
        cells = json.loads(self.file("ipuz"))["puzzle"]
        self.assertEqual(len(shown), 3)
        for row, col, number in shown:
            cell = cells[row][col]
            self.assertEqual(cell["cell"] if isinstance(cell, dict) else cell, number)

    def test_a_fill_in_is_given_letters_unless_they_are_declined(self) -> None:
        self.make("cat\ncow\nten\nwin\n")
        expect(self.page.locator("#board .given")).to_have_count(1)
        self.see("search-given", "1 shaded letter")
        self.page.get_by_label("Give letters").uncheck()
        expect(self.page.locator("#board .given")).to_have_count(0)

    def test_a_makers_choices_reach_the_file_or_get_a_note(self) -> None:
        self.make()
        self.assertIn(b"reveal-all", self.file("HTML"))
        plain = self.file("Download PDF")
        self.page.get_by_label("Large print").check()
        self.assertNotEqual(self.file("Download PDF"), plain)
        self.file(".puz")
        self.see("download-status", "large print")
        self.page.get_by_label("Author").fill("Class 4b")
        self.see_nothing_in("download-status")
        self.page.get_by_label("A length after every clue").check()
        self.page.get_by_label("Reveal buttons").uncheck()
        player = self.file("HTML")
        self.assertIn(b"Class 4b", player)
        self.assertNotIn(b'id="reveal-all"', player)
        self.assertIn(b"It moos (3)", self.file())

    def test_a_title_with_a_decoration_gives_a_pdf(self) -> None:
        self.make()
        self.page.get_by_label("Title").fill("Spring words 🌱")
        self.assertIn(b"%PDF", self.file("Download PDF"))
        self.see("download-status", "Downloaded Spring words 🌱.pdf")
        self.page.get_by_label("Words to reveal").fill("dog")
        self.file()
        self.see("download-status", "not in the word list")

    def test_a_word_to_reveal_that_is_left_out_gets_a_note(self) -> None:
        self.make(AWKWARD)
        self.page.get_by_label("Words to reveal").fill("cow, fuzz")
        self.file()
        self.see("download-status", "Note: cannot reveal FUZZ, which is left out.")
        expect(self.element("download-status")).not_to_contain_text("COW")

    def test_hebrew_runs_from_right_to_left(self) -> None:
        self.make("ספר\nפרח\n")
        expect(self.element("board")).to_have_css("direction", "rtl")

    def test_a_search_is_plotted_shuffled_and_stopped(self) -> None:
        self.start_long_search()
        expect(self.page.get_by_role("img", name="Points: from")).to_be_visible()
        with self.page.expect_response(re.compile("solve.*seed=[1-9]")):
            self.button("Shuffle").click()
        self.see("search-place", "2 of 2")
        self.server.wait_for("searches", 1)
        self.button("Stop").click()
        self.see("search-status", "Stopped")
        self.see("left-out", "no room found")
        self.server.wait_for("searches", 0)

    def test_a_download_stops_the_search_at_the_layout_that_it_has(self) -> None:
        self.start_long_search()
        clues = json.loads(self.file("ipuz"))["clues"]
        self.see("search-status", "Stopped")
        self.see("search-tally", f"{sum(map(len, clues.values()))} words")

    def test_a_server_that_stalls_or_fails_gets_a_message(self) -> None:
        self.start_long_search()
        self.server.process.send_signal(signal.SIGSTOP)
        self.see("server-error", "does not answer")
        self.server.kill()
        self.see("search-error", "did not answer")
        self.see("search-tally", "points")
        self.server.start()
        self.see_nothing_in("server-error")
        self.see_nothing_in("search-error")
        self.assertIn(b"ipuz.org", self.file("ipuz"))

    def test_nothing_is_wider_than_a_phone(self) -> None:
        self.page.set_viewport_size({"width": 360, "height": 700})
        self.start_long_search()
        self.button("Stop").click()
        self.see("search-status", "Stopped")
        self.assert_no_wider_than(360)
        self.paste_list("a,b,c,d,word,clue\n1,2,3,4,cat,Pet\n")
        self.see("list-columns", "Pet")
        self.assert_no_wider_than(360)
        self.visit("Lights Out")
        self.element("lights-size").fill("30")
        self.button("New game").click()
        self.see("lights-status", "900 lights")
        self.assert_no_wider_than(360)
        self.visit("ShapeShifter")
        self.page.get_by_label("Level").fill("100")
        self.button("New game").click()
        self.see("shifter-status", "36 shapes")
        self.assert_no_wider_than(360)
