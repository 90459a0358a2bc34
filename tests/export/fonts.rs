//! Fonts in a PDF, on a machine that has none installed.

use klique::export::{Error, Format, Options, Setting};
use klique::skeleton::Direction::Across;

use super::{ANIMALS, Placed, crossword};

fn pdf(placed: &[Placed], options: Options) -> Result<String, Error> {
    let rendered = crossword(placed, options).render(Format::Pdf)?;
    Ok(String::from_utf8_lossy(rendered.bytes()).into_owned())
}

#[test]
fn the_built_in_font_covers_europe_and_the_middle_east_and_is_subset() {
    let placed = [(
        "blåbær",
        "Черника, μύρτιλο, հապալաս, მოცვი, אוכמנית, توت\u{200F}",
        0,
        0,
        Across,
    )];
    let file = pdf(&placed, Options::default()).unwrap();
    assert!(file.contains("+DejaVuSans") && file.contains("/FontFile2"));
    assert!(file.len() < dejavu::sans::regular().len() / 10);
}

#[test]
fn a_letter_that_no_font_has_is_named() {
    let placed = [("cat", "In Japanese, 猫", 0, 0, Across)];
    let error = pdf(&placed, Options::default()).unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("no available font has 猫 (U+732B);"),
        "{error}"
    );
    assert_eq!(
        pdf(&ANIMALS, Options::default().title("मछ")),
        Err(Error::MissingLetters(vec!["छ".into(), "म".into()]))
    );
}

#[test]
fn a_given_font_comes_first_and_the_built_in_one_fills_its_gaps() {
    // The serif face has the mathematical italic, and only the sans-serif has Hebrew.
    let placed = [("cat", "Not \u{1D465} but חתול", 0, 0, Across)];
    assert!(matches!(
        pdf(&placed, Options::default()),
        Err(Error::MissingLetters(_))
    ));
    let file = pdf(
        &placed,
        Options::default()
            .font(dejavu::serif::regular().to_vec())
            .unwrap(),
    )
    .unwrap();
    assert!(file.contains("+DejaVuSerif") && file.contains("+DejaVuSans"));
}

#[test]
fn a_file_that_is_no_font_is_refused() {
    for bytes in [&b""[..], b"not a font", &dejavu::sans::regular()[..2000]] {
        assert_eq!(
            Options::default().font(bytes.to_vec()).unwrap_err(),
            Error::UnreadableFont
        );
    }
}

#[test]
fn a_decoration_that_no_font_has_is_left_out_with_a_notice() {
    for emoji in ["🌱", "👩🏽‍🏫", "🇫🇷", "1️⃣"] {
        let options = Options::default().title(&format!("Spring words {emoji}"));
        let file = crossword(&ANIMALS, options).render(Format::Pdf).unwrap();
        let notices: Vec<_> = file.notices_with_settings().collect();
        assert!(
            matches!(notices[..], [(notice, Some(Setting::Font))] if notice.starts_with(&format!("left out {emoji} (U+"))),
            "{notices:?}"
        );
    }
}

#[test]
fn a_clue_may_lose_a_picture_but_not_be_one() {
    let render =
        |clue| crossword(&[("fox", clue, 0, 0, Across)], Options::default()).render(Format::Pdf);
    assert!(render("It is sly 🦊").unwrap().notices()[0].ends_with("; check the clue of FOX"));
    let error = render("🦊?").unwrap_err();
    assert_eq!(error, Error::MissingLetters(vec!["🦊".into()]));
    assert_eq!(error.setting(), Some(Setting::Font));
}
