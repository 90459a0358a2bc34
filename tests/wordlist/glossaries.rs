//! One glossary, laid out in the ways that handouts and flash cards have.

use klique::wordlist::Column::{Clue, Skip, Word};

use crate::{assert_read, assert_refused, assert_warned, read, read_with, summary};

const ROCKS: &str = "MAGMA=Molten rock, deep down | LAVAFLOW=A stream of hot rock | \
    ASH=Fine grey dust | MANTLE=The layer under the crust";

/// Each entry by a pattern, in which `@` is its number.
fn laid_out(pattern: &str) -> String {
    let entries = [
        ("magma", "Molten rock, deep down"),
        ("lava flow", "A stream of hot rock"),
        ("ash", "Fine grey dust"),
        ("mantle", "The layer under the crust"),
    ];
    let entry = |((word, clue), number): ((&str, &str), u8)| {
        let text = pattern.replace("INITIAL", &word[..1].to_uppercase());
        let text = text.replace("WORD", word).replace("CLUE", clue);
        text.replace('@', &number.to_string())
    };
    entries.into_iter().zip(1..).map(entry).collect()
}

#[track_caller]
fn assert_rocks(patterns: &[&str], above: &str, warning: &str) {
    let texts = Vec::from_iter(patterns.iter().map(|it| above.to_owned() + &laid_out(it)));
    assert_warned(&Vec::from_iter(
        texts.iter().map(|text| (&**text, ROCKS, warning)),
    ));
}

#[test]
fn separators_that_are_spelled_out() {
    let patterns = [
        "WORD<sep>CLUE\n",
        "WORD <<tab>> CLUE\n",
        "WORD [SEP] CLUE\n",
        "WORD<sep>CLUE<card>",
    ];
    assert_rocks(&patterns, "", "");
    assert_read(&[(
        "image: Shown by the <img> tag\nbreak: Made by the <br> tag\nrule: Drawn by <hr> here",
        "IMAGE=Shown by the <img> tag | BREAK=Made by the <br> tag | RULE=Drawn by <hr> here",
    )]);
}

#[test]
fn a_part_of_speech_or_a_pronunciation_above_the_clue() {
    let patterns = [
        "WORD\nnoun\nCLUE\n",
        "WORD\n(n.)\nCLUE\n\n",
        "WORD\n/WORDə/\nCLUE\n",
        "WORD\n/WORDə/\nnoun\nCLUE\n\n",
    ];
    assert_rocks(&patterns, "", "");
    assert_rocks(&patterns[..1], "Unit 3\n", "");
}

#[test]
fn an_example_below_each_clue_with_no_blank_lines() {
    let patterns = [
        "WORD\nCLUE\nWe saw the WORD on our trip.\n",
        "@. WORD\nCLUE\nExample: We saw the WORD.\n",
    ];
    assert_rocks(&patterns, "", "");
    assert_eq!(
        read(laid_out(patterns[0])).reading().unused_lines,
        [3, 6, 9, 12]
    );
}

#[test]
fn labels_on_each_line() {
    let patterns = [
        "Front: WORD\nBack: CLUE\n",
        "Idiom: WORD\nMeaning: CLUE\nExample: We saw the WORD.\n\n",
        "### WORD\n**Part of speech:** noun\n**Meaning:** CLUE\n\n",
        "### WORD\nAlso: rock\n\nCLUE\n\n",
        "@. **WORD**: CLUE\n   *Example:* We saw the WORD.\n",
    ];
    for text in patterns.map(laid_out) {
        assert_eq!(summary(&read(&text)), ROCKS, "{text}");
    }
}

#[test]
fn lists_from_other_crosswords() {
    assert_rocks(&["'WORD', 'CLUE'\n"], "", "");
    assert_rocks(&["a|0|@|WORD|CLUE\n"], "", "left out column 1");
    let list = read("Across\n1. Purring pet (3) - CAT\n4. Cold treat (3,5) - ICE CREAM");
    assert_eq!(
        summary(&list),
        "CAT=Purring pet (3) | ICECREAM=Cold treat (3,5)"
    );
    assert_eq!(
        (&list.reading().title, &list.reading().unused_lines[..]),
        (&None, &[1][..])
    );
}

#[test]
fn numbered_questions_and_answers() {
    let patterns = ["Q@. CLUE\nA: WORD\n\n", "Q@: CLUE\nA@: WORD\n"];
    assert_rocks(&patterns, "", "");
}

#[test]
fn initials_and_the_furniture_of_a_page_are_no_entries() {
    let patterns = ["INITIAL\nWORD: CLUE\n\n", "WORD: CLUE\nPage @ of 4\n"];
    assert_rocks(&patterns, "Name: ________\n", "");
}

#[test]
fn a_title_right_above_the_first_pair() {
    assert_rocks(&["WORD\nCLUE\n\n"], "Unit 3\n", "");
}

#[test]
fn the_last_word_of_a_sentence_on_the_next_line() {
    assert_warned(&[(
        "Ash: Fine grey dust.\nFault: A crack that may\nslip.\nMagma: Molten rock.",
        "ASH=Fine grey dust. | FAULT=A crack that may slip. | MAGMA=Molten rock.",
        "as the end of the line above",
    )]);
}

#[test]
fn a_title_does_not_shift_the_clues_of_a_list_that_is_longer_than_the_sample() {
    let word = |at: u8| {
        format!(
            "zo{}{}",
            char::from(b'a' + at / 9),
            char::from(b'a' + at % 9)
        )
    };
    let clue = |at: u8| format!("The thing on page {at} of the book");
    for count in 120..126 {
        let pair = |at| format!("{}\n{}\n", word(at), clue(at));
        let list = read(format!(
            "Unit 3\n{}",
            String::from_iter((0..count).map(pair))
        ));
        let clues = Vec::from_iter(list.entries().iter().filter_map(|it| it.clue()));
        assert_eq!(clues, Vec::from_iter((0..count).map(clue)));
        assert_eq!(list.entries()[0].word(), "ZOAA");
    }
}

#[test]
fn the_forms_of_a_word_end_at_the_separator() {
    let nouns = "rosa, rosae, f. - rose\nhortus, horti, m. - garden\nvia, viae, f. - road\n";
    let verbs = "laudo, laudare, laudavi - to praise\nvoco, vocare, vocavi - to call\n";
    for text in [
        format!("{nouns}{verbs}"),
        format!("NOUNS\n{nouns}\nVERBS\n{verbs}"),
    ] {
        assert_eq!(
            summary(&read(text)),
            "ROSA=rose | HORTUS=garden | VIA=road | LAUDO=to praise | VOCO=to call"
        );
    }
}

#[test]
fn a_part_of_speech_or_a_pronunciation_shows_where_a_phrase_ends() {
    for note in ["(n.)", "n.", "/ˈæ bə/"] {
        let text = format!("ash {note} fine dust\nlava flow {note} hot rock\nfault {note} a crack");
        let list = read(text);
        assert_eq!(list.entries()[1].word(), "LAVAFLOW", "{note}");
        assert_eq!(list.warnings(), []);
    }
}

#[test]
fn a_column_of_grammar_is_no_clue() {
    let list = read("run\tv. A1\tlaufen\nslow\tadj., adv. A2\tlangsam\nthirst\tn. B1\tDurst\n");
    assert_eq!(summary(&list), "RUN=laufen | SLOW=langsam | THIRST=Durst");
}

#[test]
fn given_columns_choose_the_separator_that_fills_them() {
    let text =
        "rosa, rosae, f., rose; bloom\nvia, viae, f., road; way\nrex, regis, m., king; ruler";
    let list = read_with(text, |it| it.columns = Some(vec![Word, Skip, Skip, Clue]));
    assert_eq!(
        summary(&list),
        "ROSA=rose; bloom | VIA=road; way | REX=king; ruler"
    );
}

#[test]
fn a_choice_of_pronouns_does_not_end_an_idiom() {
    let list = read("lose his/her temper\tTo get angry\nhit the sack/hay\tTo go to bed");
    assert_eq!(
        summary(&list),
        "LOSEHISTEMPER=To get angry | HITTHESACK=To go to bed"
    );
}

#[test]
fn an_answer_that_was_garbled_before_it_was_saved_is_refused() {
    assert_refused(&[("rot;red\ngrÃ¼n;green", "garbled")]);
    assert_eq!(read("SÃO;They are\nNÃO;No").entries().len(), 2);
}

#[test]
fn a_title_keeps_the_separator_that_it_holds() {
    let list =
        read("Unit 4 Words - Week 3\n\nash - Fine grey dust\nmagma - Molten rock\nfault - A crack");
    assert_eq!(
        list.reading().title.as_deref(),
        Some("Unit 4 Words - Week 3")
    );
}
