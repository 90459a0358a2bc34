"""What the player keeps, and what it counts as solved."""

from playwright.sync_api import Page, expect
from solving import RING, Solving, also_in_firefox, answer, letters, see

# What the first release saved for the ring with CAT and a wrong letter in COW, either way round.
SAVED_BY_VERSION_1 = {
    "klique 1-1C1-2A1-3T2-1O2-3E3-1W3-2I3-3N": "C,A,T,X,,,,",
    "klique 1-1C1-2O1-3W2-1A2-3I3-1T3-2E3-3N": "C,X,,A,,T,,",
}


def store(page: Page, items: dict[str, str]) -> None:
    page.evaluate("items => { Object.assign(localStorage, items); }", items)
    page.reload()


def stored(page: Page) -> dict[str, str]:
    return dict(page.evaluate("Object.entries(localStorage)"))


class Progress(Solving):
    @also_in_firefox
    def test_two_puzzles_with_one_grid_each_keep_their_own(self) -> None:
        first = self.make(RING, "html")
        second = self.make({**RING, "cow": "It gives milk"}, "html")
        # Under one name they share their storage in Firefox too.
        versions = [first.read_bytes(), second.read_bytes()]
        page = self.open(first)
        answer(page, "purrs", "cat")
        first.write_bytes(versions[1])
        page.goto(first.as_uri() + "?second")
        self.assertEqual(letters(page), "")
        answer(page, "Come first", "win")
        for index, word in enumerate(["CAT", "WIN"]):
            first.write_bytes(versions[index])
            page.goto(f"{first.as_uri()}?{index}")
            self.assertEqual(letters(page), word)

    @also_in_firefox
    def test_two_tabs_add_to_each_other(self) -> None:
        first = self.solve(RING)
        second = first.context.new_page()
        second.goto(first.url)
        for page, other, word in [(first, second, "cat"), (second, first, "win")]:
            page.bring_to_front()
            answer(page, RING[word], word)
            letter = word[1].upper()
            expect(other.locator(f"[data-letter={letter}]")).to_have_value(letter)
        for page in (first, second):
            page.reload()
            self.assertEqual(sorted(letters(page)), sorted("CATWIN"))

    @also_in_firefox
    def test_revealed_letters_stay_marked_and_locked(self) -> None:
        page = self.solve(RING)
        answer(page, "purrs", "c")
        page.click("#reveal-word")
        page.reload()
        self.assertEqual(letters(page, ".revealed"), "AT")
        self.assertEqual(answer(page, "purrs", "xxx"), "X|A|T")

    @also_in_firefox
    def test_what_version_1_saved_opens_whole_and_only_once(self) -> None:
        page = self.solve(RING)
        store(page, SAVED_BY_VERSION_1)
        self.assertEqual(answer(page, "purrs", ""), "C|A|T")
        self.assertEqual(answer(page, "moos", ""), "C|X|")
        answer(page, "twice", "ten")
        page.reload()
        self.assertEqual(sorted(letters(page)), sorted("CATXEN"))
        page.click("#restart")
        page.reload()
        self.assertEqual(letters(page), "")
        self.assertLessEqual(SAVED_BY_VERSION_1.items(), stored(page).items())

    def test_version_2_opens_a_later_one_is_kept_and_a_damaged_one_is_replaced(
        self,
    ) -> None:
        page = self.solve(RING)
        answer(page, "purrs", "c")
        [key] = stored(page)
        store(page, {key: '{"version":2,"letters":["C","X"],"revealed":[0]}'})
        self.assertEqual((letters(page), letters(page, ".revealed")), ("CX", "C"))

        later = {key: '{"version":3}'}
        store(page, later)
        self.assertEqual(answer(page, "purrs", "cat"), "C|A|T")
        expect(page.locator("#unsaved")).to_be_visible()
        self.assertEqual(stored(page), later)

        store(page, {key: '{"version":2,"lett'})
        answer(page, "purrs", "cat")
        page.reload()
        self.assertEqual(letters(page), "CAT")

    def test_a_full_store_is_told_and_costs_no_letter(self) -> None:
        page = self.solve(RING)
        answer(page, "purrs", "cat")
        page.evaluate("() => { Storage.prototype.setItem = () => { throw Error(); }; }")
        self.assertEqual(answer(page, "moos", "cow"), "C|O|W")
        expect(page.locator("#unsaved")).to_be_visible()

    @also_in_firefox
    def test_any_valid_fill_solves_a_puzzle_that_has_several(self) -> None:
        # The ring's mirror image is another fill.
        puzzle = self.make(dict.fromkeys(RING, ""), "html", "--no-hint-letters")
        for words in (["cat", "win", "cow", "ten"], ["cow", "ten", "cat", "win"]):
            page = self.open(puzzle)
            page.keyboard.type(words[0])
            page.click("#check")
            see(page, "0 wrong, 5 empty")
            page.keyboard.type(f"\n{words[1]}\n{words[2]}\n")
            page.click("#reveal-word")
            self.assertEqual(letters(page, "input.active"), words[3].upper())
            see(page, "Finished, with 1 letter revealed.")

    def test_a_word_may_not_be_used_twice_or_in_a_clued_place(self) -> None:
        page = self.solve(dict.fromkeys(RING, ""), "--no-hint-letters")
        page.keyboard.type("cat\nten\ncat\nten")
        see(page, "The grid is full, but something is wrong.")

        page = self.solve({**dict.fromkeys(RING, ""), "cat": "It purrs"})
        answer(page, "purrs", "cow")
        page.click("#check")
        see(page, "2 wrong, 5 empty")
