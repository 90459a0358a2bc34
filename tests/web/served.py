"""A server of its own for each test, and the steps that a user takes on its page."""

import json
import re
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

from browsers import PATIENCE_SECONDS, BrowserTest
from playwright.sync_api import Locator, Page, expect

LONG_LIST = Path(__file__).parents[2] / "examples/lists/nature.txt"
RING = "word,clue\ncat,It purs\ncow,It moos\nten,Two hands\nwin,Come first\n"
RING_ANSWERS = ["cat", "cow", "ten", "win"]


class Server:
    program = "klique"

    def __init__(self) -> None:
        self.address = ""
        self.start()

    def start(self, *flags: str) -> None:
        """On the same port as before, since a browser keeps its work by address."""
        port = str(urlsplit(self.address).port or 0)
        command = [self.program, "serve", "--port", port, "--max-time", "1h", *flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.address = self.process.stdout.readline().strip()

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()

    def wait_for(self, what: str, number: int) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        opener = build_opener(ProxyHandler({}))
        while json.load(opener.open(self.address + "api/status"))[what] != number:
            assert time.monotonic() < deadline, f"never {number} {what}"
            time.sleep(0.05)


class PageTest(BrowserTest):
    """It fails if the page logs anything of its own, or asks for anything from elsewhere."""

    def setUp(self) -> None:
        self.server = Server()
        self.addCleanup(self.server.kill)
        self.faults: list[str] = []
        self.page = self.new_page()
        self.page.context.on("console", lambda message: self.note_log(message.text))
        self.page.context.on("request", lambda request: self.note_request(request.url))
        self.page.goto(self.server.address)
        expect(self.page).to_have_title("Crossword · klique")

    def tearDown(self) -> None:
        self.assertEqual(self.faults, [])

    def note_log(self, text: str) -> None:
        if not text.startswith("Failed to load resource"):
            self.faults.append(text)

    def note_request(self, url: str) -> None:
        is_own = url.removeprefix("blob:").startswith(self.server.address)
        if not is_own and url != "about:blank":
            self.faults.append(url)

    def new_tab(self) -> Page:
        """From now on the steps are taken there."""
        self.page = self.page.context.new_page()
        self.page.goto(self.server.address)
        return self.page

    def element(self, element_id: str) -> Locator:
        return self.page.locator(f"#{element_id}")

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def visit(self, puzzle: str) -> None:
        self.page.get_by_role("link", name=puzzle).click()

    def see(self, element_id: str, text: str) -> None:
        expect(self.element(element_id)).to_contain_text(text)
        flag = re.compile(r"(^|\s)--[a-z]")
        self.assertNotRegex(self.page.inner_text("main"), flag)

    def see_nothing_in(self, element_id: str) -> None:
        expect(self.element(element_id)).to_be_empty()

    def tab_to(self, target: Locator) -> None:
        for _ in range(60):
            self.page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        self.fail(f"the Tab key does not reach {target}")

    def press(self, target: Locator) -> None:
        self.tab_to(target)
        self.page.keyboard.press("Enter")

    def assert_no_wider_than(self, width: int) -> None:
        page_width = self.page.evaluate("document.documentElement.scrollWidth")
        self.assertEqual(page_width, width)

    # The Crossword tab

    def paste_list(self, text: str) -> None:
        self.element("list-text").click()
        self.page.keyboard.insert_text(text)

    def type_line(self, line: str) -> None:
        self.element("list-text").click()
        self.page.keyboard.type(line + "\n")

    def field(self, label: str) -> Locator:
        return self.element("skeleton-view").get_by_label(label, exact=True)

    def retype(self, label: str, text: str) -> None:
        self.field(label).click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.press("Backspace")
        self.page.keyboard.type(text)

    def see_answers(self, *answers: str) -> None:
        fields = self.page.locator("#list-entries [name=answer]")
        expect(fields).to_have_count(len(answers))
        for index, answer in enumerate(answers):
            expect(fields.nth(index)).to_have_value(answer)

    def earlier(self) -> Locator:
        if self.element("earlier").get_attribute("open") is None:
            self.page.get_by_text("Earlier lists and puzzles").click()
        return self.page.locator("#earlier-items li")

    def open_file(self, name: str, content: bytes) -> None:
        self.element("list-file").set_input_files(
            {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        )

    def make(self, words: str = RING) -> None:
        self.paste_list(words)
        self.button("Make puzzle").click()
        self.see("search-status", "Done")

    def start_long_search(self) -> None:
        self.element("list-file").set_input_files(LONG_LIST)
        self.see("list-reading", "nature.txt")
        self.page.get_by_label("Aim").select_option("solve")
        self.page.get_by_label("Seconds").fill("3600")
        self.button("Make puzzle").click()
        self.see("search-tally", "points")

    def grid(self) -> str:
        """Each word on the board, with its place."""
        return self.element("board").get_attribute("aria-label") or ""

    def see_grid(self, grid: str) -> None:
        expect(self.element("board")).to_have_attribute("aria-label", grid)

    def file(self, format_name: str = "Text") -> bytes:
        return self.download(self.page, self.button(format_name).click).content
