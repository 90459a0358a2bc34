"""What is in view: on a laptop, on a phone and on paper."""

import json
import re
from pathlib import Path

from making import KLIQUE, run
from playwright.sync_api import Page, expect
from solving import RING, Solving, also_in_firefox, answer, see

NATURE = Path(__file__).parents[2] / "examples/lists/nature.txt"
# Whether a finger that aimed at the middle of each edge would hit the element and nothing else.
IS_UNCOVERED = """element => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    const points = [[x, top + 2], [x, bottom - 2], [left + 2, y], [right - 2, y]];
    return points.every(point => document.elementFromPoint(...point) === element);
}"""


def is_in_view(page: Page, selector: str) -> bool:
    return bool(page.locator(selector).evaluate(IS_UNCOVERED))


class Layout(Solving):
    def large(self, *flags: str) -> Path:
        """Some 45 by 45 cells, with a long clue and many short ones."""
        words = nature_words()
        clues = {word: f"Clue for {word}" for word in words}
        clues[words[0]] = "A clue that goes on and on. " * 8
        return self.make(clues, "html", "--size=45", *flags)

    @also_in_firefox
    def test_the_verdict_is_in_view(self) -> None:
        page = self.open(self.large(), 1280, 800)
        for button, status in [
            ("check", r"0 wrong, \d+ empty"),
            ("reveal-all", r"Finished, with \d+ letters revealed"),
        ]:
            page.mouse.wheel(0, 5000)
            page.click(f"#{button}")
            expect(page.locator("#status")).to_have_text(re.compile(status))
            self.assertTrue(is_in_view(page, "#status"), button)

    def test_the_clue_bar_shows_each_clue_from_its_start(self) -> None:
        clues = {**RING, "cat": "It purrs. " * 90, "cow": "It moos. " * 90}
        page = self.open(self.make(clues, "html"), 360, 600)
        answer(page, "purrs", "")
        page.hover("#current")
        page.mouse.wheel(0, 2000)
        bar = page.locator("#current")
        expect(bar).not_to_have_js_property("scrollTop", 0)
        answer(page, "moos", "")
        expect(bar).to_have_js_property("scrollTop", 0)

    def test_without_scripts_the_page_says_why_it_is_dead(self) -> None:
        page = self.open(self.make(RING, "html"), 360, 600, java_script_enabled=False)
        expect(page.locator("#no-script")).to_be_in_viewport()
        expect(page.locator("#check")).to_be_hidden()

    def test_the_warning_that_nothing_is_saved_is_in_view_on_a_phone(self) -> None:
        page = self.open(self.large(), 360, 400, has_touch=True)
        page.evaluate("() => { Storage.prototype.setItem = () => { throw Error(); }; }")
        page.locator(".clues button").last.tap()
        page.keyboard.type("a")
        self.assertTrue(is_in_view(page, "#unsaved"))

    @also_in_firefox
    def test_a_full_but_wrong_grid_is_told(self) -> None:
        page = self.solve(RING)
        for word, clue in RING.items():
            answer(page, clue, word.replace("i", "a"))
        see(page, "The grid is full, but something is wrong.")

    @also_in_firefox
    def test_nothing_hides_the_cursor(self) -> None:
        puzzle = self.large()
        for size in [(1366, 650), (390, 400)]:
            page = self.open(puzzle, *size)
            self.assertTrue(is_in_view(page, "input.cursor"), size)
            if page.is_visible("#zoom"):
                page.click("#zoom")
            # Backwards through the down words, which climbs the grid from its foot, and then down.
            for key in ["Shift+Enter"] * 25 + ["ArrowDown"] * 5:
                page.keyboard.press(key)
                self.assertTrue(is_in_view(page, "input.cursor"), size)

    @also_in_firefox
    def test_a_chosen_word_is_in_view_to_its_end(self) -> None:
        page = self.open(self.large(), 1366, 650)
        page.click("#zoom")
        page.locator(".clues button").last.click()
        for key in ["Enter"] * 4 + ["Shift+Enter"] * 12:
            word = page.locator("input.active")
            seen = word.evaluate_all(f"cells => cells.map({IS_UNCOVERED})")
            self.assertEqual(set(seen), {True}, seen)
            page.keyboard.press(key)

    @also_in_firefox
    def test_a_phone_shows_the_whole_grid_and_offers_to_zoom(self) -> None:
        page = self.open(self.large(), 390, 720)
        hidden = "e => e.scrollWidth - e.clientWidth"
        for part in ["html", "#scroller"]:
            self.assertEqual(page.locator(part).evaluate(hidden), 0, part)
        page.click("#zoom")
        width = page.locator("input.cursor").evaluate("cell => cell.offsetWidth")
        self.assertGreaterEqual(width, 30)
        self.assertEqual(page.locator("html").evaluate(hidden), 0)

    def test_the_whole_grid_is_printed_on_the_first_page(self) -> None:
        for flags, landscape in [((), False), ((), True), (("--large-print",), False)]:
            page = self.open(self.large(*flags), color_scheme="dark")
            page.click("#reveal-all")
            # No other text has this letter, so the cells can be counted on the paper.
            cells = page.locator("input").evaluate_all(
                "all => all.map(cell => (cell.value = 'Ж')).length"
            )
            pdf = self.folder / "printed.pdf"
            page.pdf(path=pdf, format="A4", landscape=landscape)
            first_page = run("pdftotext", "-raw", "-l", "1", pdf, "-")
            self.assertEqual(first_page.count("Ж"), cells, (flags, landscape))

    def test_large_print_has_type_of_18_points(self) -> None:
        page = self.solve(RING, "--large-print", "--author=<i>Ada</i>")
        expect(page.locator(".clues bdi").last).to_have_css("font-size", "24px")
        expect(page.locator("#author")).to_have_text("<i>Ada</i>")


def nature_words() -> list[str]:
    lines = run(KLIQUE, "skeleton", "words", NATURE, "--json").splitlines()
    return [json.loads(line)["word"] for line in lines]
