use klique::gamefile;
use klique::shapeshifter::{Game, Position, Shape};

use crate::files::ways_to_save;
use crate::oracle::game;

const NAMES: [&str; 5] = ["ash", "elm", "fir", "oak", "yew"];

/// A page with the structure of the real game's.
fn page(game: &Game) -> String {
    let board = game.board();
    let (mut script, mut images) = (String::new(), String::new());
    for (index, &symbol) in board.cells().iter().enumerate() {
        let (y, x, name) = (
            index / board.cols(),
            index % board.cols(),
            NAMES[usize::from(symbol)],
        );
        script += &format!("imgLocStr[{x}][{y}] = \"{name}\"\n");
        images += &format!("<img src=\"/art/{name}_0.gif\" name=\"i{x}_{y}\">");
    }
    let (cols, rows) = (board.cols(), board.rows());
    let cycle = (0..=board.modulus()).map(|step| {
        let name = NAMES[usize::from(step % board.modulus())];
        let label = if step == game.goal() {
            "<br><b>GOAL</b>"
        } else {
            ""
        };
        format!("<td><img src=\"/art/{name}_0.gif\">{label}</td>")
    });
    let cycle = cycle
        .collect::<Vec<_>>()
        .join("<td><img src=\"/art/arrow.gif\"></td>");
    let mut shapes = game.shapes().iter().map(shape_table);
    let active = shapes.next().unwrap();
    let next = match shapes.len() {
        0 => String::new(),
        1 => format!("<b>NEXT SHAPE</b>{}", shapes.collect::<String>()),
        _ => format!(
            "<b>NEXT SHAPES</b><table><tr><td>{}</table>",
            shapes.collect::<Vec<_>>().join("<td>")
        ),
    };
    format!(
        "<html><table><tr><td>\n<script><!--\nimgLocStr[0] = new Array(9)\n{script}\
         gX = {cols};\ngY = {rows};\nif (x < gX && y < gY) show(imgLocStr[x][y])\n--></script>\n{images}\n\
         <table bordercolor=\"gray\"><tr><td><table><tr>{cycle}</tr></table></td></tr></table>\n\
         <b>ACTIVE SHAPE</b><table><tr><td>{active}</td></tr></table>\n{next}\n</td></tr></table></html>\n"
    )
}

fn shape_table(shape: &Shape) -> String {
    let cell = |at| {
        if shape.covers(at) {
            "<td><img src=\"/art/square.gif\"></td>"
        } else {
            "<td></td>"
        }
    };
    let row = |row| {
        (0..shape.cols())
            .map(|col| cell(Position::new(row, col)))
            .collect::<String>()
    };
    let rows: String = (0..shape.rows())
        .map(|index| format!("<tr>{}</tr>", row(index)))
        .collect();
    format!("<table>{rows}</table>")
}

/// Its board shows only two of its four symbols.
fn sample() -> Game {
    game(4, 2, "011 100", &["10 11", "1", "101"])
}

#[test]
fn a_page_gives_back_its_game() {
    let levels = [1, 11, 48, 100].map(|level| Game::level(level, 5).unwrap());
    for game in levels
        .into_iter()
        .chain([sample(), game(2, 0, "1", &["1"])])
    {
        assert_eq!(gamefile::read(page(&game).as_bytes()), Ok(game));
    }
}

#[test]
fn the_encoding_makes_no_difference() {
    for bytes in ways_to_save(&page(&sample())) {
        assert_eq!(
            gamefile::read(&bytes),
            Ok(sample()),
            "{}",
            bytes.escape_ascii()
        );
    }
}

#[test]
fn what_browsers_and_user_scripts_change_makes_no_difference() {
    let html = page(&sample());
    let changes: [&[(&str, &str)]; 13] = [
        &[("src=\"", "src="), (".gif\"", ".gif"), ("\"gray\"", "gray")],
        &[("\"", "'"), (" = ", "=")],
        &[
            ("<t", "<T"),
            ("</t", "</T"),
            ("<img src", "<IMG SRC"),
            ("gray", "Gray"),
        ],
        &[("</td>", ""), ("</tr>", "")],
        &[("<table><tr>", "<table><tbody><tr></tr><tr>")],
        &[
            ("/art/", "./Saved game_files/"),
            (".gif", "(1).gif?v=a/b.c"),
        ],
        &[(".gif", "_X-_1.gif")],
        &[("<img", "<div class=hint>3</div><img src=icon.png><img")],
        &[("ACTIVE SHAPE", "<i>ACTIVE</i>&nbsp;SHAPE")],
        &[(
            "<html>",
            "<!-- You Won! --><script>gX = 9; say('You Won! ACTIVE SHAPE')</script>",
        )],
        &[(
            "<html>",
            "<table bordercolor=gray><tr><td>GOAL<img src=square.gif></table>",
        )],
        &[(
            "</html>",
            "<table><tr><td>NEXT SHAPE: row 1</td></tr></table>",
        )],
        &[("<script><!--", "<!--"), ("--></script>", "-->")],
    ];
    for change in changes {
        let changed = change
            .iter()
            .fold(html.clone(), |html, (from, to)| html.replace(from, to));
        assert_ne!(changed, html);
        assert_eq!(
            gamefile::read(changed.as_bytes()),
            Ok(sample()),
            "{change:?}"
        );
    }
}

#[test]
fn a_damaged_page_is_refused_with_the_cause() {
    let html = page(&sample());
    for (good, bad, expected) in [
        (
            "<html>",
            "<html>\n<b>You Won!</b>",
            "line 2: the page says \"You Won!\"",
        ),
        (&*html, "<p>Please log in", "no ShapeShifter board"),
        ("bordercolor", "class", "does not show the cycle"),
        ("GOAL", "", "no symbol of the cycle is marked GOAL"),
        ("oak_0", "elm_0", "shows \"elm\" twice"),
        (
            "<td><img src=\"/art/ash_0.gif\"></td></tr>",
            "</tr>",
            "does not end with its first",
        ),
        (
            "[1][0] = \"elm\"",
            "[1][0] = \"yew\"",
            "line 5: row 1, column 2 holds \"yew\"",
        ),
        ("imgLocStr[2][1]", "other", "no symbol in row 2, column 3"),
        ("gX = 3", "gX = 2", "row 1, column 3 is outside the board"),
        (
            "gY = 2",
            "gY = 999999999999",
            "no symbol in row 3, column 1",
        ),
        ("gY = 2", "", "the board's size, gY"),
        ("ACTIVE", "", "no shape after the words ACTIVE SHAPE"),
        (
            "<td></td>",
            &"<td>".repeat(40),
            "a shape is more than 32 cells long",
        ),
    ] {
        let message = gamefile::read(html.replace(good, bad).as_bytes())
            .unwrap_err()
            .to_string();
        assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    }
}

#[test]
fn a_page_that_breaks_off_among_the_next_shapes_is_not_taken_for_a_smaller_game() {
    let html = page(&sample());
    for end in html.find("NEXT SHAPES").unwrap() + "NEXT SHAPES".len()..html.len() {
        match gamefile::read(&html.as_bytes()[..end]) {
            Ok(game) => assert_eq!(game, sample()),
            Err(error) => assert!(error.to_string().contains("breaks off"), "{error}"),
        }
    }
}

#[test]
fn a_page_is_never_taken_for_another_game_wherever_it_is_cut() {
    for game in [
        sample(),
        game(2, 0, "10", &["1", "11"]),
        game(2, 0, "1", &["1"]),
    ] {
        let html = page(&game);
        for text in [archive("quoted-printable", &quoted_printable(&html)), html] {
            for end in "From: <Saved by".len()..text.len() {
                match gamefile::read(&text.as_bytes()[..end]) {
                    Ok(read) => assert_eq!(read, game, "{}", &text[..end]),
                    Err(error) => assert!(
                        error.to_string().contains("cut off"),
                        "{error}\n{}",
                        &text[..end]
                    ),
                }
            }
        }
    }
}

#[test]
fn two_games_in_one_text_are_refused() {
    let (first, second) = (page(&sample()), page(&Game::level(11, 5).unwrap()));
    let middle = first.find("<table bordercolor").unwrap();
    for text in [
        first.clone() + &second,
        second.clone() + &first,
        first.repeat(2),
        [&first[..middle], &second, &first[middle..]].concat(),
        first[..middle].to_owned() + &second,
        first.clone() + r#"{"modulus": 2, "goal": 0, "board": ["1"], "shapes": [["1"]]}"#,
        first.clone() + "Grid: 1\nShapes:\n1\n",
    ] {
        let message = gamefile::read(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains("a second game"), "{message}");
    }
}

#[test]
fn the_visible_text_is_answered_with_the_way_to_the_source() {
    let text = "<< Games\nShapeshifter\nLEVEL 3\n\nGOAL\n\nACTIVE SHAPE\n\nNEXT SHAPES\n";
    let message = gamefile::read(text.as_bytes()).unwrap_err().to_string();
    assert!(message.contains("Ctrl+U"), "{message}");
}

/// A single-file save with the structure of Chromium's. Its second part is a frame.
fn archive(encoding: &str, body: &str) -> String {
    let text = format!(
        "From: <Saved by Blink>\nMIME-Version: 1.0\nContent-Type: multipart/related;\n\
         \tboundary=\"--cut--\"\n\n\n\
         ----cut--\nContent-Type: text/html\nContent-Transfer-Encoding: {encoding}\n\n{body}\n\
         ----cut--\nContent-Type: text/html\n\n<b>You Won!</b>\n----cut----\n"
    );
    text.replace('\n', "\r\n")
}

/// With a soft line break every few characters, so that every name and tag is split.
fn quoted_printable(html: &str) -> String {
    let escape = |&byte: &u8| match byte {
        b'=' | ..=b' ' => format!("={byte:02X}"),
        _ => char::from(byte).to_string(),
    };
    let lines = html.as_bytes().chunks(7);
    lines
        .map(|line| line.iter().map(escape).collect::<String>() + "=\n")
        .collect()
}

#[test]
fn a_single_file_archive_reads_like_its_page() {
    let html = page(&sample());
    let quoted = quoted_printable(&html);
    for text in [
        archive("quoted-printable", &quoted),
        archive("binary", &html),
        format!("MIME-Version: 1.0\ncontent-transfer-encoding: Quoted-Printable\n\n{quoted}"),
    ] {
        assert_eq!(gamefile::read(text.as_bytes()), Ok(sample()), "{text}");
    }
}

#[test]
fn an_archive_without_a_readable_game_says_why() {
    let whole = archive("8bit", "\n<b>You Won!</b>");
    for (text, expected) in [
        (&*whole, "in the archived page, line 2: the page says"),
        (&whole[..whole.find("----").unwrap()], "holds no page"),
        (&archive("base64", "PHA+"), "no ShapeShifter board"),
        (&whole.repeat(2), "a second game"),
    ] {
        let message = gamefile::read(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    }
}
