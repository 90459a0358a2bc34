"""Uses the page of `klique serve` in a real browser.

Usage: python3 tests/web/browser.py PATH/TO/klique

Needs the packages in .ci/requirements.txt, and chromium and firefox-esr on the PATH.
"""

import json
import re
import subprocess
import sys
import time
import unittest
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import Locator, expect

sys.path.insert(0, str(Path(__file__).parents[1]))
from browsers import PATIENCE_SECONDS, BrowserTest, also_in_firefox

KLIQUE = sys.argv.pop(1)
LONG_LIST = Path(__file__).parents[2] / "examples/lists/nature.txt"
RING = "word,clue\ncat,<script>alert(1)</script>\ncow,1 < 2 & 3\nten,X\nwin,Come first\nfuzz,Down\n"
SAVED_GAME = {
    "modulus": 3,
    "goal": 0,
    "board": ["220", "020"],
    "shapes": [["11"], ["1"]],
}


class PageTest(BrowserTest):
    address: str

    @classmethod
    def setUpClass(cls) -> None:
        command = [KLIQUE, "serve", "--port", "0", "--max-time", "1h"]
        server = cls.enterClassContext(
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        )
        cls.addClassCleanup(server.kill)
        assert server.stdout
        cls.address = server.stdout.readline().strip()

    def setUp(self) -> None:
        self.page = self.new_page()
        self.faults: list[str] = []
        self.page.on("console", lambda message: self.note_console(message.text))
        self.page.on("request", lambda request: self.note_request(request.url))
        self.page.goto(self.address)
        expect(self.page).to_have_title("Crossword · klique")

    def tearDown(self) -> None:
        self.assertEqual(self.faults, [])

    def note_console(self, text: str) -> None:
        if "status of 400" not in text:
            self.faults.append(text)

    def note_request(self, url: str) -> None:
        if not url.removeprefix("blob:").startswith(self.address):
            self.faults.append(url)

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def visit(self, puzzle: str) -> None:
        self.page.get_by_role("link", name=puzzle).click()

    def see(self, element_id: str, text: str) -> None:
        expect(self.page.locator(f"#{element_id}")).to_contain_text(text)

    def wait_for_server(self, what: str, number: int) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            with build_opener(ProxyHandler({})).open(
                self.address + "api/status"
            ) as reply:
                if json.load(reply)[what] == number:
                    return
            self.assertLess(time.monotonic(), deadline, f"never {number} {what}")
            time.sleep(0.05)

    def start_long_search(self) -> None:
        self.page.locator("#list-file").set_input_files(LONG_LIST)
        self.see("list-reading", "nature.txt")
        self.page.get_by_label("Aim").select_option("solve")
        self.page.get_by_label("Seconds").fill("3600")
        self.button("Make puzzle").click()
        self.see("search-tally", "points")

    def tab_to(self, target: Locator) -> None:
        for _ in range(40):
            self.page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        self.fail(f"the Tab key does not reach {target}")

    def press(self, target: Locator) -> None:
        self.tab_to(target)
        self.page.keyboard.press("Enter")

    @also_in_firefox
    def test_a_list_becomes_a_worksheet_by_keyboard_alone(self) -> None:
        self.tab_to(self.page.locator("#list-text"))
        self.page.keyboard.insert_text(RING)
        for clue in ["<script>alert(1)</script>", "1 < 2 & 3"]:
            expect(self.page.get_by_role("cell", name=clue, exact=True)).to_be_visible()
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
            with self.page.expect_download() as started:
                self.button(name).click()
            self.assertIn(mark, started.value.path().read_bytes(), name)

    def test_a_dropped_file_keeps_its_bytes_and_its_reading_can_be_changed(
        self,
    ) -> None:
        content = "café;Kaffee\nthé;Tee\n".encode("utf-16")
        dropped = self.page.evaluate_handle(
            """bytes => {
                const transfer = new DataTransfer();
                transfer.items.add(new File([new Uint8Array(bytes)], "drinks.csv"));
                return transfer;
            }""",
            list(content),
        )
        self.page.dispatch_event("#list-text", "drop", {"dataTransfer": dropped})
        expect(self.page.locator("#list-text")).to_have_attribute(
            "placeholder", re.compile("drinks")
        )
        self.page.locator("#list-settings").evaluate("details => details.open = true")
        for columns, first in [("word,clue", "CAFÉ"), ("clue,word", "KAFFEE")]:
            self.page.get_by_label("Columns").fill(columns)
            expect(self.page.get_by_role("cell").first).to_have_text(first)
        self.page.get_by_label("Columns").fill("colour")
        self.see("list-error", "a column is word, clue")

    def test_hebrew_runs_from_right_to_left(self) -> None:
        self.page.locator("#list-text").fill("ספר\nפרח\n")
        self.button("Make puzzle").click()
        self.see("search-status", "Done")
        expect(self.page.locator("#board")).to_have_css("direction", "rtl")

    def test_a_search_is_plotted_shuffled_and_stopped(self) -> None:
        self.start_long_search()
        expect(self.page.get_by_role("img", name="Points: from")).to_be_visible()
        with self.page.expect_response(re.compile("solve.*seed=[1-9]")):
            self.button("Shuffle").click()
        self.see("search-tally", "points")
        self.wait_for_server("searches", 1)
        self.button("Stop").click()
        self.see("search-status", "Stopped")
        self.see("left-out", "no room found")
        self.wait_for_server("searches", 0)

    def test_closing_the_tab_ends_its_search_and_its_games(self) -> None:
        self.start_long_search()
        self.visit("Lights Out")
        self.see("lights-status", "25 lights on")
        self.visit("ShapeShifter")
        self.see("shifter-status", "to place")
        self.wait_for_server("searches", 1)
        self.wait_for_server("games", 2)
        self.page.close(run_before_unload=True)
        self.wait_for_server("searches", 0)
        self.wait_for_server("games", 0)

    def test_lights_out_by_keyboard_alone(self) -> None:
        self.press(self.page.get_by_role("link", name="Lights Out"))
        self.see("lights-status", "25 lights on")
        self.tab_to(self.page.locator("#lights-size"))
        self.page.keyboard.type("3\n")
        self.see("lights-status", "9 lights on")
        self.tab_to(self.button("row 1, column 1"))
        for key in ["ArrowDown", "End", "Space"]:
            self.page.keyboard.press(key)
        expect(self.button("row 2, column 2")).to_have_attribute(
            "aria-pressed", "false"
        )
        self.see("lights-status", "5 lights on, 1 move.")
        self.press(self.button("Undo"))
        self.see("lights-status", "9 lights on, 0 moves.")
        for made in range(5):
            self.press(self.button("Hint"))
            self.see("lights-status", f": {5 - made} click")
            self.page.keyboard.press("Enter")
            self.see("lights-status", f"{made + 1} move")
        self.see("lights-status", "All out")

    @also_in_firefox
    def test_a_pasted_game_is_played_and_stepped_through(self) -> None:
        self.visit("ShapeShifter")
        self.page.locator("#shifter-text").fill(json.dumps(SAVED_GAME))
        self.button("Load game").click()
        self.see("shifter-status", "2 shapes to place")
        self.button("Shape 2, with rows 1").click()
        self.button("0, row 2, column 3").click()
        expect(self.button("1, row 2, column 3")).to_be_visible()
        self.button("Solve").click()
        self.see("shifter-status", "no way to win")
        self.button("Undo").click()
        self.button("Solve").click()
        self.see("shifter-status", "Move 1 of 2: top left corner at row 1, column 1")
        for name, status in [
            ("Next move", "Move 2 of 2"),
            ("Undo", "Move 1 of 2"),
            ("Next move", "Move 2 of 2"),
            ("Next move", "Solved"),
        ]:
            self.button(name).click()
            self.see("shifter-status", status)

    def test_nothing_is_wider_than_a_phone(self) -> None:
        self.page.set_viewport_size({"width": 360, "height": 700})
        self.start_long_search()
        self.button("Stop").click()
        self.see("search-status", "Stopped")
        self.assert_fits()
        self.visit("Lights Out")
        self.page.locator("#lights-size").fill("30")
        self.button("New game").click()
        self.see("lights-status", "900 lights")
        self.assert_fits()
        self.visit("ShapeShifter")
        self.page.get_by_label("Level").fill("100")
        self.button("New game").click()
        self.see("shifter-status", "36 shapes")
        self.assert_fits()

    def assert_fits(self) -> None:
        self.assertEqual(
            self.page.evaluate("document.documentElement.scrollWidth"), 360
        )


if __name__ == "__main__":
    unittest.main()
