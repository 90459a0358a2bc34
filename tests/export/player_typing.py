"""What the player makes of keys, taps and input methods."""

from making import AWKWARD, HEBREW, HINDI, as_word
from playwright.sync_api import CDPSession, Page, expect
from solving import RING, Solving, also_in_firefox, answer, choose, letters, see

JAPANESE = {"サクラ": "Cherry", "クルマ": "Car", "ガラス": "Glass"}


def compose(page: Page, *stages: str) -> CDPSession:
    """Acts as an input method whose text is not yet confirmed."""
    session = page.context.new_cdp_session(page)
    for text in stages:
        caret = {"selectionStart": len(text), "selectionEnd": len(text)}
        session.send("Input.imeSetComposition", {"text": text, **caret})
    return session


class Typing(Solving):
    @also_in_firefox
    def test_the_keyboard_alone_solves_it_from_the_moment_it_opens(self) -> None:
        page = self.solve(AWKWARD)
        for _ in AWKWARD:
            current = page.inner_text("#current")
            page.keyboard.type(
                next(w for w, clue in AWKWARD.items() if clue in current)
            )
            page.keyboard.press("Enter")
        see(page, "Solved!")
        page.reload()
        see(page, "Solved!")

    @also_in_firefox
    def test_a_word_is_typed_whole_over_the_letters_it_has(self) -> None:
        page = self.solve(RING)
        self.assertEqual(answer(page, "purrs", "cat"), "C|A|T")
        self.assertEqual(answer(page, "moos", "cow"), "C|O|W")
        self.assertEqual(answer(page, "twice", "texn"), "T|E|N")
        choose(page, "Come first")
        page.keyboard.type("wo")
        page.keyboard.press("Backspace")
        self.assertEqual(letters(page, "input.active", "|"), "W||N")

    @also_in_firefox
    def test_a_space_in_an_answer_is_a_gap_and_elsewhere_turns(self) -> None:
        page = self.solve({"green tea": "Drink", "tiger": "Cat", "o'clock": "Hour"})
        answer(page, "Cat", "tiger")
        answer(page, "Drink", "greenx")
        page.keyboard.press("Backspace")
        page.keyboard.type(" tea ")
        self.assertEqual(letters(page, "input.active"), "GREENTEA")
        self.assertEqual(answer(page, "Cat", ""), "T|I|G|E|R")

        page = self.solve(RING)
        answer(page, "purrs", " cow")
        expect(page.locator("#current")).to_contain_text("It moos")

    @also_in_firefox
    def test_typing_works_after_any_button(self) -> None:
        page = self.solve(RING)
        for button in ["check", "restart", "reveal-letter"]:
            choose(page, "purrs")
            page.click(f"#{button}")
            page.keyboard.type("cx")
            self.assertIn("CX", letters(page, "input.active"), button)
            page.keyboard.press("Backspace")
        page.click("h1")
        page.keyboard.type("z")
        self.assertIn("Z", letters(page))

    @also_in_firefox
    def test_a_mark_of_check_stays_until_its_own_letter_changes(self) -> None:
        page = self.solve(RING)
        answer(page, "purrs", "xy")
        page.click("#check")
        page.keyboard.type("t")
        self.assertEqual(letters(page, "[aria-invalid]"), "XY")
        answer(page, "purrs", "c")
        self.assertEqual(letters(page, "[aria-invalid]"), "Y")

    @also_in_firefox
    def test_reveal_letter_moves_on_and_is_not_called_solving(self) -> None:
        page = self.solve({"cat": "It purrs"})
        for shown in ["C", "CA"]:
            page.click("#reveal-letter")
            self.assertEqual(letters(page), shown)
        page.keyboard.type("t")
        see(page, "Finished, with 2 letters revealed.")

    @also_in_firefox
    def test_space_turns_after_a_finished_word(self) -> None:
        page = self.solve(RING)
        answer(page, "purrs", "cat ")
        expect(page.locator("#current")).to_contain_text("Five twice")

    def test_a_tap_counts_while_a_keyboard_is_composing(self) -> None:
        puzzle = self.make(AWKWARD, "html")
        for target in [".clues button:not(.active)", "input:not(.active)", "#check"]:
            page = self.open(puzzle, 360, 500, has_touch=True)
            page.get_by_role("button", name="dirty snowball").tap()
            aim = page.locator(target).last.element_handle()
            compose(page, "c", "co")
            aim.tap()
            self.assertEqual(letters(page), "CO", target)
            if target == "#check":
                expect(page.locator("#status")).to_contain_text("0 wrong")
            else:
                self.assertIn("active", aim.get_attribute("class") or "", target)

    def test_a_tap_reaches_the_cell_under_text_that_is_being_composed(self) -> None:
        page = self.open(self.make({"planet": "It circles"}, "html"), has_touch=True)
        second = page.locator("input").nth(1)
        box = second.bounding_box()
        assert box
        compose(page, "plane")
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self.assertEqual(letters(page), "PLANE")
        expect(second).to_be_focused()

    def test_the_first_tap_on_the_first_cell_does_not_turn(self) -> None:
        page = self.solve(RING)
        across = page.inner_text("#current")
        page.locator("input").first.click()
        self.assertEqual(page.inner_text("#current"), across)
        page.locator("input").first.click()
        self.assertNotEqual(page.inner_text("#current"), across)

    @also_in_firefox
    def test_another_spelling_of_a_letter_is_right_and_shows_the_proper_one(
        self,
    ) -> None:
        for word, typed, shown in [
            ("été", "ete", "É|T|É"),
            ("coeur", "cœur", "C|O|E|U|R"),
            ("cœur", "coeur", "C|Œ|U|R"),
            ("straße", "straße", "S|T|R|A|S|S|E"),
            ("サクラ", "さくら", "サ|ク|ラ"),
            ("γάτα", "ΓΑΤΑ", "Γ|Ά|Τ|Α"),
            ("ёлка", "елка", "Ё|Л|К|А"),
            ("မြန်မာ", "မြန်မာ", "မြ|န်|မာ"),
            ("น้ำตก", "น้ำตก", "น้ำ|ต|ก"),
        ]:
            page = self.solve({word: "The clue"})
            self.assertEqual(answer(page, "The clue", typed), shown)
            see(page, "Solved!")

    @also_in_firefox
    def test_typing_follows_the_custom_of_the_language(self) -> None:
        full = "The grid is full, but something is wrong."
        for language, word, typed, shown, status in [
            ("de", "bär", "bär", "B|A|E|R", "Solved!"),
            ("nl", "ijsbeer", "ijsbeer", "IJ|S|B|E|E|R", "Solved!"),
            ("el", "γάτα", "γάτα", "Γ|Α|Τ|Α", "Solved!"),
            ("tr", "ılık şişe", "ılık şişe", "I|L|I|K|Ş|İ|Ş|E", "Solved!"),
            ("es", "año", "ano", "A|N|O", full),
        ]:
            page = self.solve({word: "The clue"}, f"--language={language}")
            self.assertEqual(answer(page, "The clue", typed), shown)
            see(page, status)

    def test_a_letter_of_its_own_is_not_mistaken_for_another(self) -> None:
        for word, typed in [("ガラス", "からす"), ("чай", "чаи")]:
            page = self.solve({word: "The clue"})
            answer(page, "The clue", typed)
            page.click("#check")
            see(page, "1 wrong, 0 empty")

    def test_check_erase_and_reveal_on_a_phone(self) -> None:
        puzzle = self.make(AWKWARD, "html", "--word-bank")
        page = self.open(puzzle, 360, 700, has_touch=True)
        self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), 360)
        page.get_by_role("button", name="dirty snowball").tap()
        page.keyboard.type("comix")
        page.tap("#check")
        self.assertEqual(letters(page, "[aria-invalid]"), "IX")
        page.locator("[aria-invalid]").last.tap()
        page.keyboard.press("Backspace")
        page.keyboard.press("Backspace")
        self.assertEqual(letters(page), "COM")
        choose(page, "dirty snowball")
        page.tap("#reveal-word")
        self.assertEqual(letters(page, ".revealed"), "ET")
        self.assertEqual(page.inner_text(".used"), "comet")
        page.tap("#reveal-all")
        see(page, f"Finished, with {len(letters(page)) - 3} letters revealed.")
        page.tap("#restart")
        self.assertEqual(letters(page), "")

    def test_a_given_word_cannot_be_typed_over(self) -> None:
        page = self.solve(AWKWARD, "--reveal=comet")
        answer(page, "dirty snowball", "xxxxx")
        page.keyboard.press("Backspace")
        self.assertEqual(letters(page), as_word("comet"))

    def test_the_reveal_buttons_can_be_left_out(self) -> None:
        page = self.solve(RING, "--no-reveal-buttons")
        buttons = page.locator("#controls button:visible").all_inner_texts()
        self.assertEqual(buttons, ["Check", "Start again"])

    @also_in_firefox
    def test_other_scripts_are_typed_key_by_key(self) -> None:
        for clues in (HINDI, HEBREW):
            page = self.solve(clues)
            for word, clue in clues.items():
                answer(page, clue, word)
            see(page, "Solved!")

    def test_hebrew_runs_to_the_left(self) -> None:
        page = self.solve(HEBREW)
        page.locator("button[id^=across]").click()
        left_edge = "document.activeElement.getBoundingClientRect().left"
        start = page.evaluate(left_edge)
        page.keyboard.press("ArrowLeft")
        self.assertLess(page.evaluate(left_edge), start)

    def test_a_word_from_an_input_method_spreads_over_its_cells(self) -> None:
        page = self.solve(JAPANESE)
        choose(page, "Cherry")
        session = compose(page, "s", "さ", "さk", "さくら")
        session.send("Input.insertText", {"text": "さくら"})
        self.assertEqual(letters(page, "input.active", "|"), "サ|ク|ラ")

    def test_korean_is_composed_a_syllable_at_a_time(self) -> None:
        page = self.solve({"바나나": "Fruit"})
        for syllable in "바나나":
            compose(page, "ㅂ", syllable).send("Input.insertText", {"text": syllable})
        see(page, "Solved!")

    def test_text_being_composed_survives_any_tap(self) -> None:
        puzzle = self.make(JAPANESE, "html")
        for target in [
            "input.cursor",
            "input:not(.active)",
            ".clues b",
            "#check",
            "h1",
        ]:
            page = self.open(puzzle, 390, 720, has_touch=True)
            choose(page, "Cherry")
            compose(page, "さ", "さく")
            page.locator(target).first.tap()
            self.assertEqual(letters(page), "サク", target)
            page.reload()
            self.assertEqual(letters(page), "サク", target)
