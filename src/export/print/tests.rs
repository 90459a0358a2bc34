//! Where things land on the page. These tests use the built-in font only.

use super::*;
use crate::export::Options;
use crate::skeleton::{Direction, Layout, Place, Size};
use crate::wordlist;

/// A 25 by 25 grid: a spine down the middle, and on every third row a rib with teeth.
fn large_puzzle(words: usize, clue: impl Fn(usize) -> String, options: Options) -> Crossword {
    let mut spans = vec![(0, 12, Direction::Down, 25)];
    for row in (0..25).step_by(3) {
        spans.push((row, 0, Direction::Across, 25));
        spans.extend(
            [0, 3, 6, 9, 15, 18, 21]
                .map(|col| (row, col, Direction::Down, 2))
                .into_iter()
                .filter(|_| row < 24),
        );
    }
    spans.truncate(words);
    let letter = |(row, col): (usize, usize)| {
        char::from(b'A' + ((row + col * (1 + row / 3 % 2 * 2) + row % 3 * col) % 26) as u8)
    };
    let spell = |&(row, col, direction, length): &(usize, usize, Direction, usize)| -> String {
        (0..length)
            .map(|steps| letter(direction.advance((row, col), steps)))
            .collect()
    };
    let entries: Vec<_> = spans
        .iter()
        .enumerate()
        .map(|(index, span)| format!("{},{}\n", spell(span), clue(index)))
        .collect();
    let list = wordlist::read(entries.concat().as_bytes(), &Default::default()).unwrap();
    assert_eq!(list.entries().len(), words);
    let places = list
        .to_words()
        .into_iter()
        .zip(spans)
        .map(|(word, (row, col, direction, _))| Place::new(word, row, col, direction));
    let layout = Layout::new(Size::square(25).unwrap(), places).unwrap();
    Crossword::new(&list, &layout, &options.system_fonts(false)).unwrap()
}

fn sheets_of(puzzle: &Crossword) -> Vec<Sheet> {
    let puzzles = std::slice::from_ref(puzzle);
    lay_out(puzzles, &mut Shaper::new(&fonts_of(puzzles, &[]), None))
}

/// Left, top, right and bottom of the room that capitals take.
fn bounds(text: &Text) -> [f32; 4] {
    let right = text.left() + text.line.width() * text.size;
    [
        text.left(),
        text.baseline - 0.73 * text.size,
        right,
        text.baseline,
    ]
}

fn assert_nothing_clipped_or_overlapping(page: &Page) {
    let slack = 0.01;
    let mut boxes: Vec<[f32; 4]> = page.texts.iter().map(bounds).collect();
    for (place, first) in boxes.iter().enumerate() {
        for second in &boxes[..place] {
            let apart = first[2] <= second[0]
                || second[2] <= first[0]
                || first[3] <= second[1]
                || second[3] <= first[1];
            assert!(apart, "{:?} is overprinted", page.texts[place].line.text());
        }
    }
    boxes.extend(page.squares.iter().map(|square| {
        [
            square.left,
            square.top,
            square.left + square.side,
            square.top + square.side,
        ]
    }));
    for [left, top, right, bottom] in boxes {
        assert!(
            left >= MARGIN - slack && right <= page.width - MARGIN + slack,
            "{left} to {right}"
        );
        assert!(
            top >= MARGIN - slack && bottom <= page.height - MARGIN / 2.0,
            "{top} to {bottom}"
        );
    }
}

/// The lines of each page in turn, without the page numbers.
fn running_text(sheet: &Sheet) -> String {
    let texts = sheet.pages.iter().flat_map(|page| &page.texts);
    texts
        .filter(|text| text.grey != FAINT)
        .map(|text| text.line.text())
        .collect()
}

#[test]
fn sixty_long_clues_wrap_and_continue_below_a_whole_grid() {
    let clue = |index| format!("Clue {index:02} {}ends here.", "rambles on and ".repeat(9));
    let title = "A very long title for a worksheet ".repeat(6);
    assert!(clue(0).len() >= 150);
    for paper in [Paper::A4, Paper::Letter] {
        let puzzle = large_puzzle(
            60,
            clue,
            Options::default()
                .paper(paper)
                .title(&title)
                .word_bank(true),
        );
        let [worksheet, key] = &sheets_of(&puzzle)[..] else {
            panic!("expected a worksheet and a key")
        };
        assert!(worksheet.pages.len() > 1);
        assert_eq!(key.pages.len(), 1);
        for sheet in [worksheet, key] {
            assert_eq!(sheet.pages[0].squares.len(), puzzle.cells.len());
            assert!(sheet.cell > 17.0, "cells of {} points", sheet.cell);
            sheet
                .pages
                .iter()
                .for_each(assert_nothing_clipped_or_overlapping);
        }
        let text = running_text(worksheet);
        assert!(text.contains(title.trim()));
        assert!((0..60).all(|index| text.matches(&clue(index)).count() == 1));
    }
}

#[test]
fn text_longer_than_a_column_or_a_page_is_split_and_kept() {
    let unbroken = "W".repeat(1900);
    let (title, label) = ("title ".repeat(2000), "across ".repeat(400));
    let options = Options::default()
        .title(&title)
        .label(crate::export::Label::Across, &label);
    let puzzle = large_puzzle(
        60,
        |index| {
            if index == 1 {
                unbroken.clone()
            } else {
                "Short clue".to_owned()
            }
        },
        options,
    );
    let worksheet = &sheets_of(&puzzle)[0];
    worksheet
        .pages
        .iter()
        .for_each(assert_nothing_clipped_or_overlapping);
    let text = running_text(worksheet);
    assert!(
        [&unbroken, &title, &label]
            .iter()
            .all(|long| text.contains(long.trim()))
    );
}

#[test]
fn twenty_short_clues_share_a_page_with_the_grid() {
    let puzzle = large_puzzle(20, |_| "A short clue".to_owned(), Options::default());
    let worksheet = &sheets_of(&puzzle)[0];
    assert_eq!(worksheet.pages.len(), 1);
    assert_nothing_clipped_or_overlapping(&worksheet.pages[0]);
}

#[test]
fn large_print_takes_more_pages_and_never_smaller_type() {
    let clue = |index| format!("Clue {index:02} {}", "goes on ".repeat(9));
    let options = Options::default().large_print(true).author("Ada Lovelace");
    let puzzle = large_puzzle(40, clue, options.word_bank(true));
    let worksheet = &sheets_of(&puzzle)[0];
    for page in &worksheet.pages {
        assert_nothing_clipped_or_overlapping(page);
        let has_words = |text: &&Text| text.line.text().contains(char::is_alphabetic);
        let mut words = page.texts.iter().filter(has_words);
        assert!(words.all(|text| text.size >= 18.0));
    }
    let text = running_text(worksheet);
    assert!((0..40).all(|index| text.contains(clue(index).trim())));
    assert!(pdf(&[puzzle]).unwrap().notices()[0].contains("small for large print"));
}

fn shaped(text: &str) -> paragraph::Paragraph {
    let fonts = FontStack::for_texts([text].into_iter(), &[], false);
    Shaper::new(&fonts, None).shape(text, Weight::Regular)
}

#[test]
fn mixed_directions_are_reordered_line_by_line() {
    let seen = |line: &paragraph::Paragraph| -> String {
        line.left_to_right()
            .iter()
            .map(|cluster| &line.source()[cluster.range.clone()])
            .collect()
    };
    let paragraph = shaped("אבג abc 12 דהו");
    assert_eq!(seen(&paragraph), "והד abc 12 גבא");
    let lines = paragraph.wrap(shaped("אבג abc").width() + 0.1);
    assert_eq!(
        lines.iter().map(seen).collect::<Vec<_>>(),
        ["abc גבא", "והד 12"]
    );
}

#[test]
fn a_language_gets_its_own_forms_of_letters() {
    let fonts = FontStack::for_texts(["б"].into_iter(), &[], false);
    let glyph = |language| {
        let shaped = Shaper::new(&fonts, language).shape("б", Weight::Regular);
        shaped.left_to_right()[0].glyphs[0].id
    };
    assert_eq!(glyph(Some("ru")), glyph(None));
    assert_ne!(glyph(Some("sr")), glyph(None));
}

#[test]
fn arabic_letters_take_their_joined_forms() {
    let glyphs = |text| -> Vec<u16> {
        shaped(text)
            .left_to_right()
            .iter()
            .map(|cluster| cluster.glyphs[0].id.0)
            .collect()
    };
    // The same letters as presentation forms: initial, medial and final.
    assert_eq!(glyphs("ببب"), glyphs("\u{FE91}\u{FE92}\u{FE90}"));
    assert!(!glyphs("ببب").contains(&glyphs("ب")[0]));
}

#[test]
fn a_length_is_never_alone_on_its_line() {
    for text in [
        "Water on its way (9)",
        "A cold treat (3, 5)",
        "מים בדרך לים (2-2)",
    ] {
        let paragraph = shaped(text);
        for tenths in 60..150 {
            let lines = paragraph.wrap(tenths as f32 / 10.0);
            let clusters = lines.last().unwrap().left_to_right();
            let last: String = clusters.iter().map(|it| &text[it.range.clone()]).collect();
            assert!(
                last.contains(['(', ')']) && last.contains(char::is_alphabetic),
                "{last}"
            );
        }
    }
}

#[test]
fn short_clues_take_more_columns() {
    let columns = |clue: &str| {
        let puzzle = large_puzzle(60, |_| clue.to_owned(), Options::default());
        let pages = sheets_of(&puzzle).remove(0).pages;
        let texts = pages.iter().flat_map(|page| &page.texts);
        let clues = texts.filter(|text| text.line.source() == clue);
        let lefts: std::collections::HashSet<_> = clues.map(|text| text.x as u32).collect();
        lefts.len()
    };
    assert_eq!(columns("A short clue"), 4);
    assert!(columns("A clue that is too long for a narrow column") < 4);
}
