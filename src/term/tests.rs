use super::*;

fn read(text: &str) -> Term {
    text.parse()
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn error(text: &str) -> Error {
    text.parse::<Term>().expect_err(text)
}

#[test]
fn reads_each_form_and_prints_it_plainly() {
    for (text, printed) in [
        (
            "lo:game([ click(0, 4, O1) , redraw(_) ]).",
            "lo:game([click(0,4,O1),redraw(_)])",
        ),
        ("'plain'", "plain"),
        ("'It''s'", r"'It\'s'"),
        ("[ ]", "[]"),
        ("[a|[b|[]]]", "[a,b]"),
        ("[a|[b|T]]", "[a,b|T]"),
        ("{a,{}}", "{a,{}}"),
        ("f(+, !, (a))", "f('+','!',a)"),
        ("\u{feff}% one\r\n/* two\n */ a % three", "a"),
        ("[-7, 16'fF, -2'101, 0'a]", "[-7,255,-5,97]"),
        ("[1'101, -1'10110, 1'0]", "[2,-3,0]"),
        (
            r#"f("AB""C", "AB" "C", "", 'a"b')"#,
            r#"f("AB\"C","ABC","",'a"b')"#,
        ),
        (".(a,.(b,[]))", "[a,b]"),
        ("'.'(H,T).", "[H|T]"),
        ("f(.(a), .(a,b,c), .)", "f('.'(a),'.'(a,b,c),'.')"),
        ("[|, f(|), a||]", "['|',f('|'),a|'|']"),
        ("[a|'[]']", "[a]"),
        ("[](:, :(a,b))", "'[]'(':',a:b)"),
        ("-9223372036854775808", "-9223372036854775808"),
        (r#""\101\x42\t\"""#, r#""AB\t\"""#),
        ("\"A\\\nB\"", "\"AB\""),
        (r#"["\303\251", "\351", "é"]"#, r#"["é","é","é"]"#),
    ] {
        assert_eq!(read(text).to_string(), printed, "{text}");
    }
}

#[test]
fn the_empty_list_is_an_atom() {
    for term in [read("[ ]"), read("'[]'"), Term::atom("[]")] {
        assert_eq!((term.as_atom(), term.as_list()), (Ok("[]"), Ok(&[][..])));
    }
}

#[test]
fn visited_items_come_in_order_and_do_not_count_as_parts() {
    let numbers: Vec<String> = (2..1000).map(|number| number.to_string()).collect();
    let text = format!("f(.(0,[1|[{}]]),x)", numbers.join(","));
    let reader = || Reader::new(&text).most_parts(50);
    let mut visited = Vec::new();
    let outline = reader().visit_items(|item| item.as_integer().map(|number| visited.push(number)));
    assert!(visited.into_iter().eq(0..1000));
    assert_eq!(outline.unwrap().expected("g"), read(&text).expected("g"));
    assert_eq!(
        reader().only_term().unwrap_err().cause(),
        "a term has more than 50 parts"
    );
    assert_eq!(
        Reader::new("f(a) f(b) f(c)")
            .most_parts(2)
            .flatten()
            .count(),
        3
    );
}

#[test]
fn errors_name_the_line_the_column_and_the_cause() {
    for (text, message) in [
        (
            "f(a,\n  b c)",
            "line 2, column 5: expected `,` or `)`, found a name",
        ),
        ("f()", "line 1, column 3: expected a term, found `)`"),
        ("f (a)", "line 1, column 3: expected the end, found `(`"),
        (
            "[\"é\", 1.5]",
            "line 1, column 7: expected a whole number, found a fraction",
        ),
        (
            "9223372036854775808",
            "line 1, column 1: not an integer that fits in 64 bits",
        ),
        ("f(a, . )", "line 1, column 6: expected a term, found `.`"),
        ("40'1", "line 1, column 1: a base is from 1 to 36"),
        (
            "a(\"b\nc\")",
            "line 1, column 3: this \" is not closed on its line",
        ),
        (
            r#""\q""#,
            "line 1, column 2: this escape is unknown, or does not fit in a byte",
        ),
        ("“a”", "line 1, column 1: unexpected character '“'"),
    ] {
        assert_eq!(error(text).to_string(), message);
        assert!(!error(text).is_incomplete(), "{text}");
    }
}

#[test]
fn text_that_stops_short_is_incomplete() {
    for text in ["", "[a,", "f(a", "\"abc", "/* a", "lo:"] {
        assert!(error(text).is_incomplete(), "{text}");
    }
}

#[test]
fn nesting_is_limited_but_length_is_not() {
    let nested = |depth| format!("{}a{}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(read(&nested(MAX_DEPTH)).to_string(), nested(MAX_DEPTH));
    for text in [
        nested(MAX_DEPTH + 1),
        "f(".repeat(100_000),
        "a:".repeat(100_000),
        "[a|".repeat(100_000),
    ] {
        assert_eq!(error(&text).cause(), "terms nest more than 200 deep");
    }
    let long = format!("[{}0]", "0,".repeat(99_999));
    assert_eq!(read(&long).as_list().unwrap().len(), 100_000);
}

#[test]
fn a_reader_numbers_lines_from_where_it_is_told_and_ends_at_an_error() {
    let results: Vec<_> = Reader::new("a.\nb,\n) c").starting_at_line(10).collect();
    assert_eq!(results[..2], [Ok(Term::atom("a")), Ok(Term::atom("b"))]);
    assert_eq!(results[2].as_ref().unwrap_err().line(), Some(12));
    assert_eq!(results.len(), 3);
}

fn random_text(rng: &mut fastrand::Rng, longest: usize) -> String {
    let letters: Vec<char> = "aZ_09 é\u{85}\0\n'\"\\%/*:.-,|()[]{}x".chars().collect();
    (0..rng.usize(..=longest))
        .map(|_| letters[rng.usize(..letters.len())])
        .collect()
}

fn random_term(rng: &mut fastrand::Rng, depth: usize) -> Term {
    let items = |rng: &mut fastrand::Rng| -> Vec<Term> {
        (0..rng.usize(1..4))
            .map(|_| random_term(rng, depth - 1))
            .collect()
    };
    match rng.u8(..if depth == 0 { 3 } else { 8 }) {
        0 => Term::atom(random_text(rng, 3)),
        1 => Term::string(random_text(rng, 6)),
        2 => Term::integer(rng.i64(..)),
        3 => Term::list(items(rng)),
        4 => Kind::Vector(items(rng)).into(),
        5 => Kind::OpenList(items(rng), Box::new(Kind::Variable("T".to_owned()).into())).into(),
        6 => Term::functor(":", items(rng)),
        _ => Term::functor(random_text(rng, 2), items(rng)),
    }
}

#[test]
fn whatever_is_printed_reads_back_the_same() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let term = random_term(&mut rng, 3);
        assert_eq!(read(&term.to_string()), term);
    }
}

#[test]
fn noise_gives_a_term_or_a_located_error() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..20_000 {
        match random_text(&mut rng, 8).parse::<Term>() {
            Ok(term) => assert_eq!(read(&term.to_string()), term),
            Err(error) => assert!(error.line().is_some() && error.column().is_some()),
        }
    }
}
