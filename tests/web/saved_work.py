"""What the browser keeps."""

import json
import re
from pathlib import Path

from browsers import also_in_firefox
from playwright.sync_api import expect
from served import RING, RING_ANSWERS, PageTest

REFUSE_STORAGE = """
    for (const name of ["localStorage", "sessionStorage"]) {
        Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
    }"""
FILL_STORAGE = """() => {
    let filler = "";
    for (let size = 1 << 23; size >= 1; size /= 2) {
        try {
            localStorage.setItem("filler", filler + "x".repeat(size));
            filler += "x".repeat(size);
        } catch {}
    }
}"""


class SavedWork(PageTest):
    def store(self, records: dict[str, str]) -> None:
        self.page.evaluate(
            "records => void Object.assign(localStorage, records)", records
        )
        self.page.reload()

    def store_fixture(self, name: str) -> None:
        saved = json.loads((Path(__file__).parent / name).read_text())
        self.store({key: json.dumps(record) for key, record in saved.items()})

    @also_in_firefox
    def test_a_reload_keeps_the_list_the_settings_and_the_puzzle(self) -> None:
        self.open_file("farm.csv", RING.encode("utf-16"))
        self.see("list-reading", "farm.csv")
        fields = {"Seed": "77", "Seconds": "30", "Title": "Farm", "Author": "Class 4b"}
        for label, value in fields.items():
            self.page.get_by_label(label).press("Control+a")
            self.page.keyboard.type(value)
        self.button("Make puzzle").click()
        self.see("search-status", "Done")
        grid, text = self.grid(), self.file()
        self.page.get_by_label("Large print").check()
        self.page.reload()
        self.see_answers(*RING_ANSWERS)
        for label, value in fields.items():
            expect(self.page.get_by_label(label)).to_have_value(value)
        expect(self.page.get_by_label("Large print")).to_be_checked()
        self.see("search-status", "No word is left out")
        self.assertEqual((self.grid(), self.file()), (grid, text))

    def test_a_reload_in_the_middle_of_a_search_keeps_its_best_and_what_it_left_out(
        self,
    ) -> None:
        self.start_long_search()
        self.page.reload()
        self.see("search-status", "Stopped")
        self.see("search-tally", "points")
        self.see("left-out", "no room found")

    def test_a_new_game_keeps_a_pasted_one_and_its_solution(self) -> None:
        self.visit("ShapeShifter")
        self.see("shifter-title", "Generated")
        game = {"modulus": 2, "goal": 1, "board": ["010"], "shapes": [["1"], ["1"]]}
        self.element("shifter-text").fill(json.dumps(game))
        self.button("Load game").click()
        self.see("shifter-title", "1×3")
        self.button("Solve").click()
        self.see("shifter-status", "Move 1 of 2")
        for level in range(1, 11):
            self.page.get_by_label("Level").fill(str(level))
            self.button("New game").click()
            self.see("shifter-title", f"Generated level {level} ")
        self.page.reload()
        self.element("shifter-earlier").get_by_text("Earlier games").click()
        earlier = self.page.locator("#shifter-earlier li")
        expect(earlier).to_have_text([re.compile("1×3.*with a solution")])
        self.button("Open").click()
        self.see("shifter-status", "Move 1 of 2")
        self.button("Next move").click()
        self.see("shifter-status", "Move 2 of 2")

    def test_refused_storage_is_told_and_all_else_works(self) -> None:
        self.page.add_init_script(REFUSE_STORAGE)
        self.page.reload()
        self.make()
        self.see("skeleton-storage", "a reload would lose")
        self.button("Try an example").click()
        self.button("Put it back").click()
        self.see_answers(*RING_ANSWERS)
        self.assertIn(b"It moos", self.file())
        self.visit("Lights Out")
        self.see("lights-storage", "a reload would lose")
        with self.page.expect_event("dialog") as asked:
            self.page.close(run_before_unload=True)
        self.assertEqual(asked.value.type, "beforeunload")

    @also_in_firefox
    def test_full_storage_is_told_until_there_is_room(self) -> None:
        self.page.evaluate(FILL_STORAGE)
        self.paste_list(RING)
        self.see("skeleton-storage", "storage is full")
        self.page.evaluate("localStorage.removeItem('filler')")
        self.type_line("hen,It clucks")
        self.see_nothing_in("skeleton-storage")
        self.page.reload()
        self.see("list-count", "5 words")

    def test_version_1_opens_whole(self) -> None:
        self.store_fixture("saved-version-1.json")
        self.see_answers(*RING_ANSWERS)
        self.see("search-status", "No word is left out")
        self.see("search-tally", "4 words on 3×3")
        self.assertRegex(self.file().decode(), "(?s)Farm.*It moos")
        self.visit("Lights Out")
        self.see("lights-status", "4 clicks to go")
        self.button("Undo").click()
        self.see("lights-status", "5 clicks to go")
        self.visit("ShapeShifter")
        self.see("shifter-status", "Move 2 of 2")
        self.button("Next move").click()
        self.see("shifter-status", "Solved")

    @also_in_firefox
    def test_the_copies_of_version_1_are_dropped_and_all_else_opens(self) -> None:
        # A term's work, as the release that wrote version 1 left it.
        self.store_fixture("saved-version-1-term.json")
        self.see("list-error", "Line 3")
        expect(self.element("list-text")).to_have_value("word,points\ncat,1\ncow,-2\n")
        self.see_grid("No puzzle yet")
        expect(self.earlier()).to_have_count(2)

        self.earlier().last.get_by_text("Open").click()
        self.see_answers("Kaffee", "Tee", "Käse")
        self.see("search-status", "No word is left out")
        self.assertIn("KAESE", self.grid())

        self.earlier().filter(has_text="Farm").get_by_text("Open").click()
        for _ in range(2):
            self.see_answers("cat", "ten", "win")
            self.see("search-stale", "Out of date")
            self.assertRegex(self.file().decode(), "(?s)Farm.*It moos")
            self.page.reload()

    def test_version_2_opens_whole(self) -> None:
        self.store_fixture("saved-version-2.json")
        self.see_answers("cat", "ten", "win", "hen")
        expect(self.element("list-text")).to_have_value("owl, It ho")
        self.see("search-stale", "Out of date")
        self.assertRegex(self.file().decode(), "(?s)Farm.*It moos")

    def test_an_older_version_goes_through_each_later_upgrade(self) -> None:
        for version, expected in [(1, "abc"), (2, "ac"), (3, "a")]:
            record = {"version": version, "changed": 1, "work": {"text": "a"}}
            self.store({"klique/trial/1": json.dumps(record)})
            opened = self.page.evaluate(
                """async () => {
                    const { Records } = await import("/storage.js");
                    const upgrades = [..."bc"].map(mark => ({ text }) => ({ text: text + mark }));
                    return new Records({ name: "trial", upgrades }).latest().work.text;
                }"""
            )
            self.assertEqual(opened, expected)

    def test_newer_or_damaged_work_is_left_alone(self) -> None:
        work = {"lists": [{"text": 5}], "puzzles": [{}]}
        records = {
            "klique/crossword/newer": json.dumps(
                {"version": 3, "changed": 3, "work": {}}
            ),
            "klique/crossword/odd": json.dumps(
                {"version": 1, "changed": 2, "work": work}
            ),
            "klique/crossword/cut": '{"version":1,"cha',
        }
        self.store(records)
        self.see("skeleton-storage", "damaged or comes from a newer klique")
        self.make()
        self.page.reload()
        self.see("search-tally", "4 words")
        self.page.get_by_text("Earlier lists and puzzles").click()
        self.see("earlier-items", "none")
        stored = self.page.evaluate("({ ...localStorage })")
        self.assertEqual({key: stored[key] for key in records}, records)
