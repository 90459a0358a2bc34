//! From spellings to cells.

use klique::wordlist::Language;

use crate::{assert_refused, assert_warned, read, read_with, summary, warnings};

fn cells(spelling: &str) -> String {
    read(spelling).entries()[0].cells().join(" ")
}

#[test]
fn a_gap_has_no_cell_but_shows_in_the_enumeration() {
    let list = read("ice cream,Cold\nyo-yo,Toy\nSt. John's  wort,Herb\ntea,Hot");
    let found: Vec<_> = list
        .entries()
        .iter()
        .map(|entry| (entry.word(), entry.enumeration(), entry.spelling()))
        .collect();
    let expected = [
        ("ICECREAM", "(3,5)", "ice cream"),
        ("YOYO", "(2-2)", "yo-yo"),
        ("STJOHNSWORT", "(2,5,4)", "St. John's  wort"),
        ("TEA", "(3)", "tea"),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_cell_is_a_grapheme() {
    assert_eq!(cells("blåbær"), "B L Å B Æ R");
    assert_eq!(cells("an\u{303}o"), "A Ñ O");
    assert_eq!(cells("R2D2"), "R 2 D 2");
    assert_eq!(cells("नमस्ते"), "न म स्ते");
    assert_eq!(cells("मछली"), "म छ ली");
    assert_eq!(cells("ספר"), "ס פ ר");
    assert_eq!(cells("น้ำตา"), "น้ำ ต า");
    assert_eq!(cells("ကား"), "ကား");
    assert_eq!(cells("\u{1112}\u{1161}\u{11ab}글"), "한 글");
    assert_eq!(cells("ﾊﾟﾝダー"), "パ ン ダ ー");
}

#[test]
fn look_alikes_become_ordinary_capitals() {
    assert_eq!(cells("Fuß"), "F U S S");
    assert_eq!(cells("FUẞ"), "F U S S");
    assert_eq!(cells("ﬁｎ"), "F I N");
    assert_eq!(cells("H₂O"), "H 2 O");
    assert_eq!(cells("i\u{ad}t\u{200b}’s"), "I T S");
    assert_eq!(cells("φως"), "Φ Ω Σ");
}

#[test]
fn turkish_keeps_its_two_kinds_of_i() {
    assert_warned(&[("kız\nkedi", "KIZ | KEDİ", "--dotted-i no")]);
    assert_eq!(
        summary(&read_with("kız\nkedi", |options| options.dotted_i = Some(false))),
        "KIZ | KEDI"
    );
}

#[test]
fn dropping_accents_spares_marks_that_make_letters() {
    let list = read_with(
        "blåbær\naño\nłódź\nёжик\nйод\nパン\nमछली",
        |options| options.drop_accents = true,
    );
    assert_eq!(
        summary(&list),
        "BLABAER | ANO | LODZ | ЕЖИК | ЙОД | パン | मछली"
    );
    assert_eq!(list.entries()[1].spelling(), "año");
    assert_eq!(list.find("Año").map(|entry| entry.line()), Some(2));
    assert_eq!(list.find("año nuevo"), None);
}

#[test]
fn repeats_are_merged_with_a_warning() {
    assert_warned(&[
        (
            "rosé\nport\nROSE\u{301}",
            "ROSÉ | PORT",
            "line 3: ROSÉ is a repeat; merged with line 1",
        ),
        (
            "word,clue\nice cap,\nfloe,Sheet\nice-cap,Polar",
            "ICECAP=Polar | FLOE=Sheet",
            "line 4",
        ),
        ("TIN 4\nTIN 9", "TIN*4", "whose points are kept"),
    ]);
}

#[test]
fn nothing_is_dropped_in_silence() {
    assert_warned(&[
        ("C++\nRust", "C | RUST", "without \"+\""),
        ("cat\n🐈\ndog", "CAT | DOG", "line 2"),
        (
            "cat,Says \u{7}mew\ndog,Barks",
            "CAT=Says mew | DOG=Barks",
            "control",
        ),
    ]);
    assert_refused(&[("tea\ncaf\u{fffd}", "line 2")]);
}

#[test]
fn a_language_brings_its_custom() {
    for (language, typed, expected) in [
        ("de", "Größe", "G R O E S S E"),
        ("German", "Café", "C A F E"),
        ("es-MX", "cañón", "C A Ñ O N"),
        ("nl", "ijsvrij", "IJ S V R IJ"),
        ("nl", "ski-jack", "S K I J A C K"),
        ("el", "γάτα", "Γ Α Τ Α"),
        ("fr", "cœur brisé", "C O E U R B R I S E"),
        ("sv", "idé på", "I D E P Å"),
        ("tr", "kâğıt ip", "K A Ğ I T İ P"),
        ("he", "שלום", "ש ל ו מ"),
        ("ru", "ёжик мой", "Е Ж И К М О Й"),
        ("pl", "łódź", "Ł Ó D Ź"),
    ] {
        let list = read_with(typed, |options| options.language = language.parse().ok());
        let entry = &list.entries()[0];
        assert_eq!(
            (&*entry.cells().join(" "), entry.spelling()),
            (expected, typed)
        );
        assert_eq!(list.find(typed), Some(entry));
    }
    let tag = |text: &str| {
        text.parse::<Language>()
            .map(|language| language.tag().to_owned())
            .ok()
    };
    assert_eq!(
        [tag("PT_BR"), tag("dutch")],
        [Some("pt-BR".into()), Some("nl".into())]
    );
    assert_eq!(
        ["", "klingon", "de\"><", "d3", "de-"].map(tag),
        [const { None }; 5]
    );
}

#[test]
fn dropping_accents_tells_what_it_loses() {
    let dropped = |text, language: &str| {
        let list = read_with(text, |options| {
            (options.drop_accents, options.language) = (true, language.parse().ok())
        });
        (summary(&list), warnings(&list))
    };
    assert!(dropped("año\nmes", "").1.contains("--language es"));
    assert_eq!(
        dropped("año\ndía", "es"),
        ("AÑO | DIA".into(), String::new())
    );
    assert!(
        dropped("côte\ncôté", "")
            .1
            .contains("\"côte\" and \"côté\" are both COTE")
    );
}
