//! Lists drawn at random, whose right reading is known from how they were written.

use fastrand::Rng;
use klique::wordlist::Column;

use crate::{read, try_read};

/// Answers that tempt a reader to see a header, a title or a total.
const ANSWERS: [&str; 16] = [
    "word", "clue", "points", "answer", "total", "list", "week", "unit", "down", "a", "the",
    "name", "otter", "éclair", "r2d2", "nan",
];
const CLUES: [&str; 10] = [
    "Small, furry and quick",
    "Said of a \"good\" egg",
    "One; or maybe two",
    "Ratio of 3:1",
    "Up - and then down",
    "Worth 1,000 of them",
    "What is left over?",
    "A well-known word",
    "Fill the ____ (two ways)",
    "If x = 1 | y < 2",
];

fn draw<'a>(rng: &mut Rng, pool: &[&'a str], count: usize) -> Vec<&'a str> {
    let mut drawn = pool.to_vec();
    rng.shuffle(&mut drawn);
    drawn.truncate(count);
    drawn
}

#[test]
fn word_and_points_lines_are_always_read_exactly() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let count = rng.usize(1..8);
        let words = draw(&mut rng, &ANSWERS, count);
        let expected: Vec<_> = words
            .iter()
            .map(|word| (word.to_uppercase(), rng.u32(1..4)))
            .collect();
        let text: String = expected
            .iter()
            .map(|(word, points)| format!("{word} {points}\n"))
            .collect();
        let list = read(&text);
        let found: Vec<_> = list
            .entries()
            .iter()
            .map(|entry| (entry.word().to_owned(), entry.points()))
            .collect();
        assert_eq!((found, list.warnings()), (expected, &[][..]), "{text}");
    }
}

#[test]
fn what_a_csv_writer_writes_is_read_back() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..500 {
        let count = rng.usize(4..10);
        let words = draw(&mut rng, &ANSWERS, count);
        let clues = draw(&mut rng, &CLUES, count);
        let mut columns = [Column::Word, Column::Clue, Column::Points];
        rng.shuffle(&mut columns);
        let mut writer = csv::WriterBuilder::new()
            .delimiter(rng.choice(*b",;\t|").unwrap())
            .from_writer(Vec::new());
        if rng.bool() {
            writer
                .write_record(columns.map(|column| column.to_string()))
                .unwrap();
        }
        let points = |row: usize| 40 - 3 * row as u32;
        for row in 0..count {
            let field = |column| match column {
                Column::Word => words[row].to_owned(),
                Column::Clue => clues[row].to_owned(),
                _ => points(row).to_string(),
            };
            writer.write_record(columns.map(field)).unwrap();
        }
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let list = try_read(&text, |_| {}).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let found = list
            .entries()
            .iter()
            .map(|entry| (entry.spelling(), entry.clue(), entry.points()));
        let expected = (0..count).map(|row| (words[row], Some(clues[row]), points(row)));
        assert!(found.eq(expected), "{text}\n{}", list.reading());
    }
}

#[test]
fn any_jumble_gives_sound_entries_or_an_error() {
    let pieces = [
        "\n", "\n", "\n", " ", "  ", ",", ",", ", ", ";", "\t", "|", ":", " - ", "—", "-", "\"",
        "(", ")", "[", "]", "{", "}", "#", "•", "1", "2.", "word", "clue", "points", "Yak", "ox",
        "é", "\u{301}", "ß", "猫", "\u{1b}", "sep=", "?", "**",
    ];
    let mut rng = Rng::with_seed(3);
    let mut lists = 0;
    for _ in 0..10_000 {
        let text: String = (0..rng.usize(..25))
            .map(|_| rng.choice(pieces).unwrap())
            .collect();
        let columns = (rng.u8(..8) == 0).then(|| vec![Column::Skip, Column::Word, Column::Clue]);
        let header = (rng.u8(..8) == 0).then(|| rng.bool());
        let Ok(list) = try_read(&text, |options| {
            (options.columns, options.header) = (columns, header)
        }) else {
            continue;
        };
        lists += 1;
        for entry in list.entries() {
            assert!(!entry.word().is_empty() && entry.points() > 0, "{text:?}");
            let shown = [entry.word(), entry.spelling(), entry.clue().unwrap_or("")].concat();
            assert!(!shown.contains(char::is_control), "{text:?}");
        }
    }
    assert!(lists > 1000, "only {lists} jumbles were read");
}
