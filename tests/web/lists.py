"""How words get into the Crossword tab's table, and are edited there."""

import re

from browsers import also_in_firefox
from playwright.sync_api import expect
from served import RING, RING_ANSWERS, PageTest
from workbooks import workbook

CELLS = "Term\tDefinition\nNucleus\tHolds the DNA, mostly\nVacuole\tStores water\n"


class Lists(PageTest):
    def choose_columns(self, *roles: str) -> None:
        menus = self.page.locator("#list-columns select")
        for index, role in enumerate(roles):
            menus.nth(index).select_option(label=role)

    @also_in_firefox
    def test_a_line_typed_below_pasted_rows_is_an_entry_with_its_clue(self) -> None:
        self.paste_list(CELLS)
        self.page.keyboard.type("Ribosome, Makes proteins\ncell wall: Stiff, outer\n")
        self.see_answers("Nucleus", "Vacuole", "Ribosome", "cell wall")
        expect(self.field("Clue 3")).to_have_value("Makes proteins")
        expect(self.field("Clue 4")).to_have_value("Stiff, outer")
        expect(self.element("list-text")).to_have_value("")
        self.page.keyboard.type("Lysosome, Not yet entered")
        self.button("Make puzzle").click()
        self.see("search-tally", "5 words")

    def test_rows_come_by_the_clipboard_into_the_box_or_a_field(self) -> None:
        self.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        for text, target in [
            (CELLS, self.element("list-text")),
            (RING, self.field("Answer 1")),
        ]:
            self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
            target.click()
            self.page.keyboard.press("Control+a")
            self.page.keyboard.press("Control+v")
        self.see_answers("Nucleus", "Vacuole", *RING_ANSWERS)

    @also_in_firefox
    def test_a_second_list_joins_the_first_or_becomes_a_document(self) -> None:
        self.make()
        grid = self.grid()
        self.retype("Title", "Farm")
        self.paste_list(CELLS)
        self.see_answers(*RING_ANSWERS, "Nucleus", "Vacuole")
        self.button("Make them a new list instead").click()
        self.see_answers("Nucleus", "Vacuole")
        expect(self.field("Title")).to_have_value("")
        self.button("Put it back").click()
        self.see_answers(*RING_ANSWERS)
        expect(self.field("Title")).to_have_value("Farm")
        self.see_grid(grid)
        self.paste_list(RING + "hen,It clucks\n")
        self.see_answers(*RING_ANSWERS, "hen")
        self.see("list-reading", "The list had 4 of them already")

    @also_in_firefox
    def test_entries_are_edited_removed_and_put_back(self) -> None:
        self.paste_list(RING)
        self.retype("Answer 2", "Cat")
        self.see("list-faults", "Entry 2 is not used: entry 1 is CAT too.")
        self.page.keyboard.type("erpillar\nx")
        self.see_nothing_in("list-faults")
        self.assertIn("x", self.field("Answer 3").input_value())
        self.button("Remove entry 3").click()
        self.button("Remove entry 1").click()
        self.see_answers("Caterpillar", "win")
        self.button("Undo").click()
        self.page.reload()
        self.see_answers("cat", "Caterpillar", "win")
        expect(self.field("Clue 1")).to_have_value("It purs")

    def test_points_are_edited_and_a_bad_number_is_named(self) -> None:
        self.paste_list("word,points\ncat,2\nzoo,5\n")
        self.page.get_by_label("Aim").select_option("solve")
        self.retype("Points 1", "many")
        self.see("list-faults", "Entry 1 is not used: its points")
        self.retype("Points 1", "12")
        self.button("Make puzzle").click()
        self.see("search-tally", "12 points")

    def test_a_long_list_is_paged_and_searched(self) -> None:
        self.paste_list(
            "word,clue\n" + "".join(f"w{n},Hint {n}.\n" for n in range(250))
        )
        self.see("list-page", "1 to 100 of 250")
        self.button("Next entries").click()
        expect(self.field("Answer 101")).to_have_value("w100")
        self.field("Find in the list").fill("hint 234.")
        self.retype("Clue 235", "Found")
        self.see_answers("w234")
        self.type_line("last, One more")
        expect(self.field("Answer 251")).to_be_in_viewport()
        expect(self.field("Clue 235")).to_have_value("Found")

    def test_a_dropped_file_has_menus_for_its_columns_until_it_is_edited(self) -> None:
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
        self.see("list-reading", "drinks.csv")
        self.choose_columns("Skip", "Clue")
        expect(self.element("list-error")).not_to_be_empty()
        self.choose_columns("Clue", "Answer")
        self.see_answers("Kaffee", "Tee")
        self.see_nothing_in("list-error")
        self.retype("Clue 1", "noir")
        expect(self.element("list-columns")).to_be_hidden()

    @also_in_firefox
    def test_a_correction_holds_for_no_other_sheet_file_or_paste(self) -> None:
        farm = [("Word", "Clue"), ("cat", "Pet"), ("cow", "Moo")]
        sea = [("Word", "Clue"), ("cod", "Fish"), ("eel", "Long")]
        self.open_file("words.ods", workbook(Farm=farm, Sea=sea))
        self.choose_columns("Clue", "Answer")
        self.see_answers("Pet", "Moo")
        self.page.get_by_text("Change how the list is read").click()
        self.retype("Sheet", "Sea\n")
        self.see_answers("cod", "eel")
        self.choose_columns("Clue", "Answer")
        self.see_answers("Fish", "Long")
        self.open_file("words.ods", workbook(Farm=farm))
        self.see_answers("cat", "cow")
        self.choose_columns("Clue", "Answer")
        self.see_answers("Pet", "Moo")
        self.paste_list("word,clue\nowl,It hoots\n")
        self.see_answers("Pet", "Moo", "owl")

    def test_a_file_that_is_no_list_replaces_nothing(self) -> None:
        self.make()
        self.open_file("worksheet.pdf", self.file("Download PDF"))
        self.see("list-error", "“worksheet.pdf” was not opened")
        self.see_answers(*RING_ANSWERS)
        self.see("search-status", "No word is left out")
        self.type_line("hen")
        self.see_nothing_in("list-error")

    def test_a_file_with_a_bad_line_is_corrected_as_text(self) -> None:
        self.paste_list(RING)
        self.open_file("points.csv", b"word,points\ncat,1\ncow,-2\n")
        self.see("list-error", "line 3")
        self.see_answers(*RING_ANSWERS)
        self.button("Open it as text, to correct it").click()
        for key in ["Control+End", "ArrowLeft", "ArrowLeft", "Backspace"]:
            self.page.keyboard.press(key)
        self.button("Add").click()
        self.see_answers("cat", "cow")
        expect(self.field("Points 2")).to_have_value("2")

    def test_text_waits_for_a_server_that_is_down(self) -> None:
        self.server.kill()
        self.paste_list(RING)
        self.see("list-error", "Your text is kept")
        self.server.start()
        self.see_answers(*RING_ANSWERS)

    def test_numbers_that_may_be_clues_get_a_warning_and_a_button(self) -> None:
        self.paste_list("uno\t1\ndos\t2\ntres\t3\nocho\t8\n")
        self.button("Columns: Answer, Clue").click()
        expect(self.field("Clue 4")).to_have_value("8")
        expect(self.element("list-warnings")).to_be_hidden()

    def test_a_language_spells_as_its_crosswords_do(self) -> None:
        self.paste_list("Käse\nBär\n")
        self.see_answers("Käse", "Bär")
        self.page.get_by_label("Language").first.select_option(label="German")
        self.see("list-entries", "KAESE")
        self.button("Make puzzle").click()
        self.see("search-status", "Done")
        self.assertIn("KAESE", self.grid())
        self.assertIn("Käse", self.file().decode())

    def test_the_server_knows_every_format_of_the_menu(self) -> None:
        self.paste_list("| Word | Clue |\n|---|---|\n| cat | Pet |\n")
        self.page.get_by_text("Change how the list is read").click()
        menu = self.page.get_by_label("Format")
        for option in menu.locator("option").all()[1:]:
            name = option.get_attribute("value") or ""
            with self.page.expect_response(re.compile(f"format={name}")) as reply:
                menu.select_option(name)
            self.assertNotRegex(reply.value.json().get("error", ""), "^format:")
        menu.select_option(label="Markdown")
        self.see_answers("cat")
