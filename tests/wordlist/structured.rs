//! JSON and contest terms.

use crate::{assert_read, assert_refused, assert_warned, read};

#[test]
fn json_in_its_usual_shapes() {
    let clued = "YAK=Shaggy ox | GNU=Bearded antelope";
    assert_read(&[
        (
            r#"{"yak": ["Shaggy ox"], "gnu": ["Bearded antelope"]}"#,
            clued,
        ),
        (r#"["yak", "sea lion", "word"]"#, "YAK | SEALION | WORD"),
        (
            r#"[{"clue": "Shaggy ox", "word": "yak", "x": 4}, {"word": "gnu", "clue": "Bearded antelope"}]"#,
            clued,
        ),
        (
            r#"[["yak", "Shaggy ox"], ["gnu", "Bearded antelope"]]"#,
            clued,
        ),
        (
            r#"[["clue", "word"], ["Shaggy ox", "yak"], ["Bearded antelope", "gnu"]]"#,
            clued,
        ),
        (r#"{"yak": "Shaggy ox", "gnu": "Bearded antelope"}"#, clued),
        (
            r#"[{"yak": "Shaggy ox"}, {"gnu": "Bearded antelope"}]"#,
            clued,
        ),
        (
            r#"{"yak": {"clue": "Shaggy ox"}, "gnu": {"clue": "Bearded antelope"}}"#,
            clued,
        ),
        (
            r#"{"words": ["yak", "gnu"], "clues": ["Shaggy ox", "Bearded antelope"]}"#,
            clued,
        ),
        (
            r#"{"title": "Zoo", "words": {"yak": "Shaggy ox", "gnu": "Bearded antelope"}}"#,
            clued,
        ),
        (
            r#"{"across": [{"answer": "yak", "clue": "Shaggy ox"}], "down": [{"answer": "gnu", "clue": "Bearded antelope"}]}"#,
            clued,
        ),
        (
            r#"{"across": {"1": {"answer": "yak", "clue": "Shaggy ox"}}, "down": {"2": {"answer": "gnu", "clue": "Bearded antelope"}}}"#,
            clued,
        ),
        (
            r#"[{"w": "yak", "c": "Shaggy ox"}, {"w": "gnu", "c": "Bearded antelope"}]"#,
            clued,
        ),
        (
            "// zoo\n{\"word\":\"yak\",\"clue\":\"Shaggy ox\"}\n{\"word\":\"gnu\",\"clue\":\"Bearded antelope\"}\n",
            clued,
        ),
        (
            r#"{"yak": 3, "word": 2, "points": 9}"#,
            "YAK*3 | WORD*2 | POINTS*9",
        ),
        (
            r#"{"word": "A unit of spoken or written language", "clue": "A hint"}"#,
            "WORD=A unit of spoken or written language | CLUE=A hint",
        ),
        (
            r#"["yak", {"word": "gnu", "points": 4.0, "clue": null}]"#,
            "YAK | GNU*4",
        ),
        (
            r#"{"oxen": ["yak", "zebu"], "antelopes": ["gnu"]}"#,
            "YAK | ZEBU | GNU",
        ),
    ]);
    assert_warned(&[(
        r#"{"size": 9, "words": ["yak", "gnu"]}"#,
        "YAK | GNU",
        "\"size\"",
    )]);
}

#[test]
fn keys_that_are_used_again_name_fields() {
    let clued = "YAK=Shaggy ox | GNU=Bearded antelope | ELK=Large deer";
    for (around, pattern) in [
        ("{@}", r#""W": {"en": "C", "level": 1}"#),
        ("{@}", r#""W": {"en": {"short": "C"}}"#),
        (
            "{@}",
            r#""W": [{"pos": "n", "def": "C"}, {"pos": "v", "def": "To do so"}]"#,
        ),
        (
            "{@}",
            r#""W": {"meanings": [["Noun", "C"]], "synonyms": ["beast"]}"#,
        ),
        ("{@}", r#""N": {"beast": "W", "about": "C"}"#),
        (
            "[@]",
            r#"{"pk": N, "fields": {"text": "W", "meaning": "C"}}"#,
        ),
        (
            "[@]",
            r#"{"word": {"short": "W", "long": "C"}, "level": 1}"#,
        ),
        (
            "[@]",
            r#"{"name": "W", "forms": [{"id": N, "meanings": ["C"]}]}"#,
        ),
        ("[@]", r#"{"level": N, "words": ["W"], "hints": ["C"]}"#),
        (
            r#"{"zoo": [@]}"#,
            r#"{"name": "W", "description": ["C", "Other"]}"#,
        ),
    ] {
        let entries = [
            ["1", "yak", "Shaggy ox"],
            ["2", "gnu", "Bearded antelope"],
            ["3", "elk", "Large deer"],
        ];
        let entry = |[number, word, clue]: [&str; 3]| {
            let numbered = pattern.replace("N,", &format!("{number},"));
            let keyed = numbered.replace("\"N\"", &format!("\"{number}\""));
            keyed.replace('W', word).replace('C', clue)
        };
        assert_read(&[(&around.replace('@', &entries.map(entry).join(",")), clued)]);
    }
}

#[test]
fn entries_under_keys_that_are_used_again_are_all_read() {
    let day = |a, b| format!(r#"{{"first": {{"word": "{a}"}}, "second": {{"word": "{b}"}}}}"#);
    let days = format!("[{}, {}]", day("yak", "gnu"), day("elk", "ibex"));
    assert_read(&[(&days, "YAK | GNU | ELK | IBEX")]);
}

#[test]
fn faults_in_json_name_their_line() {
    assert_refused(&[
        ("[\n\"yak\",\n]", "line 3: not valid JSON"),
        ("\n[\"yak\",\n\"gnu\"", "line 3: not valid JSON"),
        (
            "[\n{\"word\": \"yak\", \"points\": 2},\n{\"word\": \"gnu\", \"points\": -2}\n]",
            "line 3",
        ),
        (
            "[{\"word\": \"yak\", \"clue\": \"Ox\"},\n[\"gnu\", \"Antelope\"]]",
            "line 2",
        ),
        (&"[".repeat(100_000), "not valid JSON"),
    ]);
}

#[test]
fn contest_terms_keep_their_ids() {
    let entries = "YAK*3 | GNU";
    assert_read(&[
        (
            "% zoo\n[word(a, \"YAK\", 3), % ox\n word('B b', \"GNU\", 1)].",
            entries,
        ),
        ("word(a, \"YAK\", 3).\nword(b, \"GNU\", 1).", entries),
        ("word(a, \"YAK\", 3),\nword(b, \"GNU\", 1)", entries),
        (
            "skeleton:solve(9, [word(a,\"YAK\",3), word(b,\"GNU\",1)], S)",
            entries,
        ),
    ]);
    assert_refused(&[
        (
            "[word(a, \"YAK\", 3),\n word(a, \"GNU\", 1)]",
            "line 2: \"GNU\" has the same id",
        ),
        ("[word(a, \"YAK\", 3),\n word(b, \"GNU\", 0)]", "line 2"),
        (
            "[word(a, \"YAK\", 3),\n word(b, \"GNU\")]",
            "line 2: expected word/3",
        ),
    ]);
    let words = read("[word(ox, \"YAK\", 3)]").to_words();
    assert_eq!(
        (words[0].id(), words[0].spelling(), words[0].points()),
        ("ox", "YAK", 3)
    );
    assert_eq!(read("YAK 3").to_words()[0].id(), "yak");
}
