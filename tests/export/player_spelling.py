"""The player accepts what the maker's list has, in every language."""

import json
import re
from pathlib import Path

from making import KLIQUE, run
from solving import Solving, also_in_firefox, answer, letters, see

SOURCE = Path(__file__).parents[2] / "src/wordlist/language.rs"
# Each list is of one script.
LATIN = (
    "pâine,țară,łąka,źdźbło,đường,Việt Nam,müsli,år,smørrebrød,cœur,ex æquo,Straße,año,"
    "ılık şişe,İstanbul,ijsbeer,ĳzer,ħamrija,naïve,l’été,þórður,H₂O,ﬁnal,ação,tűz"
)
OTHERS = [
    "γάτα,ταΐζω,ᾠδή,άλογος",
    "ёлка,чайка,їжак,воўк",
    "أحمد,إسلام,مدرسة,آمال,مُعَلِّم",
    "שָׁלוֹם,מלך,לחם",
    "きって,キャベツ,ﾍﾞｯﾄﾞ,てがみ",
    "नमस्ते,मछली,क़लम",
    "მამა,დედა",
]


class Spelling(Solving):
    def assert_accepted(self, words: str, *flags: str) -> None:
        """Types each answer as it is listed, over those that cross it."""
        clues = {word: f"Clue {n}." for n, word in enumerate(words.split(","))}
        saved = self.make(clues, "ipuz", *flags)
        listed = run(KLIQUE, "skeleton", "words", saved, "--json").splitlines()
        grid = {entry["clue"]: entry["word"] for entry in map(json.loads, listed)}
        page = self.solve(saved)
        placed = re.findall(r"Clue (\d+)\.", page.inner_text("#lists"))
        placed = [list(clues)[int(number)] for number in placed]
        for word in placed:
            page.keyboard.insert_text(word)
            shown = letters(page, "input.active")
            self.assertEqual(shown, grid[clues[word]], (word, flags))
            page.keyboard.press("Enter")
        see(page, "Solved!")
        if left_out := [word for word in clues if word not in placed]:
            self.assert_accepted(",".join(left_out), *flags)

    def test_every_language_with_a_custom_takes_its_answers_as_listed(self) -> None:
        tags = re.findall(r'\("([a-z]{2})", "[A-Z]', SOURCE.read_text())
        self.assertIn("ro", tags)
        for tag in tags:
            own = {"el": OTHERS[0], "ru": OTHERS[1], "he": OTHERS[3]}
            self.assert_accepted(own.get(tag, LATIN), f"--language={tag}")

    def test_other_languages_do_with_accents_or_without(self) -> None:
        for flags in [(), ("--drop-accents",)]:
            for words in [LATIN, *OTHERS]:
                self.assert_accepted(words, *flags)
            for tag, words in [("pl", LATIN), ("vi", LATIN), ("ar", OTHERS[2])]:
                self.assert_accepted(words, f"--language={tag}", *flags)

    @also_in_firefox
    def test_a_plainer_spelling_will_do(self) -> None:
        for word, typed, flags in [
            ("أحمد", "احمد", ["--language=ar"]),
            ("أحمد", "احمد", []),
            ("pâine", "paine", ["--language=ro"]),
            ("müsli", "müsli", ["--language=sv"]),
            ("łąka", "laka", []),
            ("מלך", "מלכ", []),
        ]:
            page = self.solve({word: "The clue"}, *flags)
            answer(page, "The clue", typed)
            see(page, "Solved!")
