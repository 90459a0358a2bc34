"""Saving and opening a document, and going from one to another."""

import json
import subprocess
import tempfile
from pathlib import Path

from browsers import also_in_firefox
from playwright.sync_api import expect
from served import RING, RING_ANSWERS, PageTest, Server
from workbooks import workbook

STORED = Path(__file__).parents[1] / "export/stored"


class Documents(PageTest):
    def stored(self) -> str:
        return str(self.page.evaluate("Object.values(localStorage).join()"))

    @also_in_firefox
    def test_what_the_page_saves_opens_here_and_on_the_command_line(self) -> None:
        self.make(RING + "fuzz,Left out\n")
        self.retype("Title", "Farm")
        self.retype("Words to reveal", "cow")
        self.page.get_by_label("Word bank").check()
        grid, text = self.grid(), self.file()
        saved = self.download(self.page, self.button("Save").click)
        self.assertEqual(saved.name, "Farm.ipuz")
        self.button("New list").click()
        self.see_grid("No puzzle yet")
        self.open_file(*saved)
        self.see_answers(*RING_ANSWERS, "fuzz")
        self.see("left-out", "FUZZ")
        self.assertEqual((self.grid(), self.file()), (grid, text))
        with tempfile.TemporaryDirectory() as folder:
            command = [Server.program, "skeleton", "make", "-", "-o", f"{folder}/a.txt"]
            subprocess.run(
                command, input=saved.content, check=True, capture_output=True
            )
            self.assertEqual(Path(folder, "a.txt").read_bytes(), text)

    def test_what_the_command_line_saved_opens_whole(self) -> None:
        for name in ["clues", "fill-in", "hebrew", "hinted", "version-1"]:
            self.open_file(f"{name}.ipuz", (STORED / f"{name}.ipuz").read_bytes())
            self.see("list-reading", f"Opened {name}.ipuz")
            self.assertEqual(self.file(), (STORED / f"{name}.txt").read_bytes(), name)
        original = json.loads((STORED / "version-1.ipuz").read_bytes())
        self.assertEqual(json.loads(self.file("Save")), original)

    def test_a_list_is_saved_before_it_has_a_grid_and_after_it_outgrew_one(
        self,
    ) -> None:
        self.paste_list(RING)
        self.open_file("bare.ipuz", self.file("Save"))
        self.see("list-reading", "Opened bare.ipuz")
        self.button("Make puzzle").click()
        self.see("search-status", "Done")
        grid = self.grid()
        self.retype("Answer 2", "scow")
        self.open_file("changed.ipuz", self.file("Save"))
        self.see("list-reading", "Opened changed.ipuz")
        self.see_answers("cat", "scow", "ten", "win")
        self.see_grid(grid)
        self.button("Update puzzle").click()
        self.see("search-status", "Updated. No word is left out")

    def test_another_list_is_a_new_document(self) -> None:
        self.retype("How many", "3")
        self.make()
        grid = self.grid()
        old = {"Title": "Farm", "Words to reveal": "cow", "How many": "3"}
        for label, text in {**old, "Author": "Class 4b"}.items():
            self.retype(label, text)
        self.open_file("fruit.txt", b"apple\npear\nplum\ngrape\n")
        self.see_grid("No puzzle yet")
        for label in old:
            expect(self.field(label)).to_have_value("")
        self.button("Make puzzle").click()
        self.see("search-status", "Done")
        self.see("search-tally", "4 words")
        self.assertIn(b"Fill-in puzzle\nClass 4b", self.file())
        self.earlier().filter(has_text="Farm").get_by_text("Open").click()
        self.see_grid(grid)
        for label, text in old.items():
            expect(self.field(label)).to_have_value(text)

    def test_each_list_is_stored_once_and_stays_until_it_is_forgotten(self) -> None:
        for number in range(52):
            rows = [("Word", "Clue"), ("cat", f"Pet {number}."), ("cow", "Moo")]
            self.open_file(f"week-{number}.ods", workbook(Words=rows))
            if number < 3:
                self.see("list-reading", f"week-{number}.ods")
                self.button("Make puzzle").click()
                self.see("search-status", "Done")
        self.see("list-reading", "week-51.ods")
        self.page.reload()
        expect(self.earlier()).to_have_count(51)
        stored = self.stored()
        self.assertEqual([stored.count(f"Pet {n}.") for n in range(52)], [1] * 52)
        self.assertLess(len(stored), 52 * 1000)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.earlier().filter(has_text="week-0.").get_by_text("Forget").click()
        expect(self.earlier()).to_have_count(50)
        self.assertNotRegex(self.stored(), r"Pet 0\.|week-0")

    def test_blank_and_repeated_lists_do_not_pile_up(self) -> None:
        for _ in range(3):
            self.button("Try an example").click()
            self.see("list-count", "18 words")
            self.button("New list").click()
        expect(self.earlier()).to_have_count(1)

    @also_in_firefox
    def test_two_tabs_follow_one_document(self) -> None:
        self.make()
        first = self.page
        first.reload()
        second = self.new_tab()
        self.retype("Clue 1", "It purrs")
        self.page = first
        first.bring_to_front()
        expect(self.field("Clue 1")).to_have_value("It purrs")
        self.type_line("hen, It clucks")
        self.button("Update puzzle").click()
        self.see("search-status", "Updated")
        grid = self.grid()
        self.page = second
        second.bring_to_front()
        self.see_answers(*RING_ANSWERS, "hen")
        self.see_grid(grid)
        self.button("New list").click()
        expect(self.earlier()).to_contain_text(["5 words, 2 puzzles"])
        expect(self.earlier()).to_have_count(1)

    def test_a_document_forgotten_in_one_tab_leaves_the_other(self) -> None:
        self.make()
        first = self.page
        first.reload()
        self.new_tab()
        self.see_answers(*RING_ANSWERS)
        self.button("New list").click()
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.earlier().get_by_text("Forget").click()
        self.page = first
        self.see_answers()
        first.reload()
        self.assertNotIn("moos", self.stored())
