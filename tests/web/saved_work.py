"""What the browser keeps."""

import json
from pathlib import Path

from browsers import also_in_firefox
from playwright.sync_api import expect
from served import RING, PageTest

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

    def wait_until_stored(self, text: str) -> None:
        self.page.evaluate(
            """async text => {
                while (!Object.values(localStorage).some(record => record.includes(text))) {
                    await new Promise(resolve => setTimeout(resolve, 20));
                }
            }""",
            text,
        )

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
        self.see("list-reading", "4 words in farm.csv")
        expect(self.element("list-text")).to_have_value(RING)
        for label, value in fields.items():
            expect(self.page.get_by_label(label)).to_have_value(value)
        expect(self.page.get_by_label("Large print")).to_be_checked()
        self.see("search-status", "No word is left out")
        self.assertEqual((self.grid(), self.file()), (grid, text))

    def test_a_reload_in_the_middle_of_a_search_keeps_its_best(self) -> None:
        self.start_long_search()
        self.page.reload()
        self.see("search-status", "Stopped")
        self.see("search-tally", "points")

    @also_in_firefox
    def test_each_tab_keeps_its_own_work(self) -> None:
        self.make()
        self.wait_until_stored("optimal")
        first, grid = self.page, self.grid()
        second = self.new_tab()
        self.see_grid(grid)
        self.append("hen,It clucks\n")
        self.wait_until_stored("clucks")
        self.page = first
        self.append("owl,It hoots\n")
        for tab, last in [(first, "owl,It hoots\n"), (second, "hen,It clucks\n")]:
            tab.reload()
            expect(tab.locator("#list-text")).to_have_value(RING + last)
        first.close()
        second.close()
        self.new_tab()
        expect(self.element("list-text")).to_have_value(RING + "owl,It hoots\n")
        self.page.get_by_text("Earlier lists and puzzles").click()
        self.button("Open").first.click()
        expect(self.element("list-text")).to_have_value(RING + "hen,It clucks\n")

    def test_a_tab_that_only_looks_on_keeps_its_work_too(self) -> None:
        self.element("list-text").fill(RING)
        self.wait_until_stored("moos")
        first = self.page
        self.new_tab()
        self.append("hen,It clucks\n")
        self.wait_until_stored("clucks")
        first.reload()
        expect(first.locator("#list-text")).to_have_value(RING)

    def test_refused_storage_is_told_and_all_else_works(self) -> None:
        self.page.add_init_script(REFUSE_STORAGE)
        self.page.reload()
        self.make()
        self.see("skeleton-storage", "a reload would lose")
        self.button("Try an example").click()
        self.button("Put it back").click()
        expect(self.element("list-text")).to_have_value(RING)
        self.assertIn(b"It moos", self.file())
        self.visit("Lights Out")
        self.see("lights-storage", "a reload would lose")
        with self.page.expect_event("dialog") as asked:
            self.page.close(run_before_unload=True)
        self.assertEqual(asked.value.type, "beforeunload")

    @also_in_firefox
    def test_full_storage_is_told_until_there_is_room(self) -> None:
        self.page.evaluate(FILL_STORAGE)
        self.element("list-text").fill(RING)
        self.see("skeleton-storage", "storage is full")
        self.page.evaluate("localStorage.removeItem('filler')")
        self.append("hen,It clucks\n")
        self.see_nothing_in("skeleton-storage")
        self.page.reload()
        self.see("list-reading", "5 words")

    def test_version_1_opens_whole(self) -> None:
        saved = json.loads((Path(__file__).parent / "saved-version-1.json").read_text())
        self.store({key: json.dumps(record) for key, record in saved.items()})
        self.see("list-reading", "4 words in farm.csv")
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

    def test_an_older_version_goes_through_each_later_upgrade(self) -> None:
        for version, expected in [(1, "abc"), (2, "ac"), (3, "a")]:
            record = {"version": version, "changed": 1, "work": {"text": "a"}}
            self.store({"klique/trial/1": json.dumps(record)})
            opened = self.page.evaluate(
                """async () => {
                    const { Records } = await import("/storage.js");
                    const upgrades = [..."bc"].map(mark => ({ text }) => ({ text: text + mark }));
                    return new Records({ name: "trial", most: 1, upgrades }).latest().work.text;
                }"""
            )
            self.assertEqual(opened, expected)

    def test_newer_or_damaged_work_is_left_alone(self) -> None:
        work = {"lists": [{"text": 5}], "puzzles": [{}]}
        records = {
            "klique/crossword/newer": json.dumps(
                {"version": 2, "changed": 3, "work": {}}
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
