//! From a list to a file.

use serde_json::{Value, json};

use crate::client::{LONG_LIST, LONG_SEARCH, Reply, Server, wait_until};

const RING: &str = "word,clue\ncat,<script>\ncow,1 < 2 & 3\nten,“Two hands”\nwin,Come first\n";

fn make(server: &Server, list: &str) -> (Value, Value) {
    let (mut layouts, last) = server.post("/api/skeleton/make?time=3600", list).lines();
    (layouts.pop().unwrap(), last)
}

/// What the page holds once it has had `list` read.
fn document(server: &Server, list: &str) -> Value {
    let entries = server.post("/api/skeleton/words", list).json()["entries"].take();
    json!({ "contents": { "entries": entries } })
}

/// The document of `list`, with a puzzle of it.
fn made(server: &Server, list: &str) -> Value {
    let mut document = document(server, list);
    let fingerprint = preview(server, &document)["fingerprints"]["make"].take();
    document["puzzle"] = json!({ "layout": make(server, list).0, "fingerprint": fingerprint });
    document
}

fn preview(server: &Server, document: &Value) -> Value {
    server
        .post("/api/skeleton/preview", document.to_string())
        .json()
}

fn export(server: &Server, query: &str, document: &Value) -> Reply {
    server.post(
        &format!("/api/skeleton/export?{query}"),
        document.to_string(),
    )
}

#[test]
fn a_list_is_read_from_its_bytes_with_its_warnings() {
    let list =
        b"word;clue\ncaf\xe9;A place for coffee\nice cream;Cold\ncaf\xe9;A place for coffee\n";
    let read = Server::start()
        .post("/api/skeleton/words?encoding=windows-1252", list)
        .json();
    assert_eq!(
        read["entries"],
        json!([
            { "answer": "café", "clue": "A place for coffee", "word": "CAFÉ" },
            { "answer": "ice cream", "clue": "Cold", "word": "ICECREAM" },
        ])
    );
    assert!(read["reading"].as_str().unwrap().contains("windows-1252"));
    assert!(
        read["notes"][0]["message"]
            .as_str()
            .unwrap()
            .starts_with("line 4")
    );
}

#[test]
fn a_typed_line_is_an_answer_and_its_clue_unless_it_is_a_row_of_words() {
    let server = Server::start();
    let row = |answer, clue| json!([{ "answer": answer, "clue": clue }]);
    let read = |query: &str, line: &str| {
        let path = format!("/api/skeleton/words?{query}");
        server.post(&path, line).json()["entries"].take()
    };
    for (line, expected) in [
        (
            "Ribosome, Makes proteins",
            row("Ribosome", "Makes proteins"),
        ),
        ("yo-yo - Up, down: again", row("yo-yo", "Up, down: again")),
        ("big: large, huge", row("big", "large, huge")),
        ("cat, dog, cow", row("cat", "dog, cow")),
        ("Hastings, 1066", row("Hastings", "1066")),
        ("ice cream", json!([{ "answer": "ice cream" }])),
    ] {
        assert_eq!(read("has-clues=true&points-unused=true", line), expected);
    }
    assert_eq!(read("has-clues=false", "cat, dog, cow")[2]["answer"], "cow");
    for line in ["cat, 5", "cat 5"] {
        assert_eq!(read("has-clues=false", line)[0]["points"], 5);
    }
}

#[test]
fn parameters_override_the_guesses() {
    let server = Server::start();
    let words = |query: &str| {
        server.post(
            &format!("/api/skeleton/words?{query}"),
            "été\tsummer\nthé\ttea\n",
        )
    };
    let first = |query| words(query).json()["entries"][0]["word"].take();
    assert_eq!(
        first("separator=tab&header=false&columns=clue,word"),
        "SUMMER"
    );
    assert_eq!(
        first("header=false&columns=word,clue&drop-accents=true&sheet="),
        "ETE"
    );
    words("columns=word,hue").assert_refused(400, "columns: a column is");
}

#[test]
fn make_finds_the_ring_and_names_what_it_leaves_out() {
    let (ring, last) = make(&Server::start(), "cat\ncow\nten\nwin\nfuzz\n");
    assert_eq!(
        [&ring["rows"], &ring["cols"], &ring["crossings"]],
        [3, 3, 4]
    );
    assert_eq!(last["outcome"], "optimal");
    assert_eq!(last["left_out"][0]["word"], "FUZZ");
    assert_eq!(
        last["left_out"][0]["why"],
        "shares no letter with any other word"
    );
}

#[test]
fn solve_goes_for_points_on_the_given_board() {
    let server = Server::start();
    let list = "CAT 1\nTAB 1\nMOON 5\nNOUN 5\n";
    let (layouts, last) = server
        .post("/api/skeleton/solve?size=8x9&time=3600", list)
        .lines();
    let best = layouts.last().unwrap();
    assert_eq!(
        [&best["rows"], &best["cols"], &best["score"], &last["score"]],
        [8, 9, 10, 10]
    );
    server
        .post("/api/skeleton/solve", list)
        .assert_refused(400, "size");
    server
        .post("/api/skeleton/make", "")
        .assert_refused(400, "");
    assert_eq!(server.count("searches"), 0);
}

#[test]
fn a_stopped_search_ends_with_its_best() {
    let server = Server::start();
    let mut search = server.post(LONG_SEARCH, LONG_LIST);
    let first = search.line();
    server.delete(&search.location());
    let (rest, last) = search.lines();
    let scores: Vec<_> = [&first]
        .into_iter()
        .chain(&rest)
        .map(|line| line["score"].as_u64())
        .collect();
    assert!(
        scores.is_sorted_by(|earlier, later| earlier < later),
        "{scores:?}"
    );
    assert_eq!(last["outcome"], "interrupted");
    assert_eq!(last["score"].as_u64(), *scores.last().unwrap());
}

#[test]
fn leaving_ends_a_search() {
    let server = Server::start();
    let mut search = server.post(LONG_SEARCH, LONG_LIST);
    search.line();
    assert_eq!(server.count("searches"), 1);
    drop(search);
    wait_until("the search ends", || server.count("searches") == 0);
}

#[test]
fn every_format_can_be_downloaded() {
    let server = Server::start();
    let ring = made(&server, RING);
    for (extension, mark) in [
        ("pdf", "%PDF"),
        ("svg", "1 &lt; 2 &amp; 3"),
        ("html", "&lt;script&gt;"),
        ("ipuz", "1 &lt; 2 &amp; 3"),
        ("puz", "1 < 2 & 3"),
        ("txt", "<script>"),
    ] {
        let reply = export(&server, &format!("to={extension}"), &ring);
        assert!(reply.headers["content-disposition"].ends_with(&format!(".{extension}\"")));
        assert!(
            String::from_utf8_lossy(&reply.bytes()).contains(mark),
            "{extension}"
        );
    }
    assert_ne!(
        export(&server, "to=puz", &ring).headers["klique-notices"],
        "[]"
    );
}

#[test]
fn a_download_has_the_look_that_was_asked_for() {
    let server = Server::start();
    let ring = made(&server, RING);
    let file = |to: &str, look: Value| {
        let mut document = ring.clone();
        document["contents"]["look"] = look;
        export(&server, &format!("to={to}"), &document)
    };
    assert!(!file("txt", json!({})).text().contains("Word bank"));
    let look = json!({ "title": "Farm & more", "word-bank": true, "sheets": "worksheet" });
    let text = file("txt", look).text();
    assert!(
        text.contains("Farm & more") && text.contains("Word bank") && !text.contains("Answer key")
    );
    assert_ne!(
        file("pdf", json!({ "paper": "letter" })).bytes(),
        file("pdf", json!({ "paper": "a4" })).bytes()
    );
    let unknown = file("txt", json!({ "reveal": ["cat", "dog"] }));
    assert!(unknown.headers["klique-notices"].contains("not in the word list"));
    file("doc", json!({})).assert_refused(400, "pdf");
    file("pdf", json!({ "title": "a".repeat(201) })).assert_refused(400, "limit of 200");
}

#[test]
fn a_layout_is_checked_before_it_is_exported() {
    let server = Server::start();
    let ring = made(&server, RING);
    for (field, value) in [
        ("row", json!(u64::MAX)),
        ("col", json!(1)),
        ("word", json!("DOG")),
        ("word", json!("")),
    ] {
        let mut broken = ring.clone();
        broken["puzzle"]["layout"]["places"][0][field] = value;
        assert_eq!(export(&server, "to=txt", &broken).status, 400, "{field}");
    }
    export(&server, "to=txt", &json!([])).assert_refused(400, "not a document");
}

#[test]
fn only_a_change_of_words_or_of_points_changes_a_fingerprint() {
    let server = Server::start();
    let prints = |rows: &str| {
        let list = format!("word,clue,points\n{rows}");
        preview(&server, &document(&server, &list))["fingerprints"].take()
    };
    let first = prints("cat,Pet,1\ncow,Moo,2\n");
    assert_eq!(prints("COW,It moos,2\ncat,Pet,1\n"), first);
    let (richer, other) = (
        prints("cat,Pet,1\ncow,Moo,3\n"),
        prints("cat,Pet,1\ncod,Moo,2\n"),
    );
    assert_eq!(richer["make"], first["make"]);
    assert_ne!(richer["solve"], first["solve"]);
    assert_ne!(other["make"], first["make"]);
}

#[test]
fn each_row_gets_its_word_or_its_fault_and_none_is_lost_in_a_file() {
    let server = Server::start();
    let rows = json!([
        { "answer": "", "clue": "No answer yet" },
        { "answer": "Ice cream", "clue": "Cold" },
        { "answer": "ice-cream" },
        { "answer": "cat", "points": 0 },
    ]);
    let document = json!({ "contents": { "entries": rows } });
    assert_eq!(
        preview(&server, &document)["verdicts"],
        json!([
            { "fault": "it has no answer in letters or digits" },
            { "word": "ICECREAM" },
            { "fault": "entry 2 is ICECREAM too" },
            { "fault": "its points are not a whole number from 1 up" },
        ])
    );
    let file = export(&server, "to=ipuz", &document).bytes();
    assert_eq!(
        server.post("/api/skeleton/words", file).json()["entries"],
        rows
    );
}

#[test]
fn an_outdated_puzzle_is_saved_with_its_grid_and_the_list_as_it_stands() {
    let server = Server::start();
    let mut ring = made(&server, RING);
    let eel = json!({ "answer": "eel", "clue": "A fish" });
    let cow = std::mem::replace(&mut ring["contents"]["entries"][1], eel.clone());
    ring["puzzle"]["retired"] = json!([cow]);
    assert!(
        export(&server, "to=txt", &ring)
            .text()
            .contains("1 < 2 & 3")
    );

    let file = export(&server, "to=ipuz", &ring).bytes();
    let opened = server.post("/api/skeleton/words", &file).json();
    assert_eq!(opened["entries"].as_array().unwrap().len(), 4);
    assert_eq!(opened["entries"][1], eel);
    let saved = &opened["saved"];
    assert_eq!(
        saved["layout"]["places"],
        ring["puzzle"]["layout"]["places"]
    );
    assert_eq!(
        saved["retired"],
        json!([{ "answer": "cow", "clue": "1 < 2 & 3" }])
    );
    assert_eq!(saved["fingerprint"], Value::Null);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ring.ipuz"), file).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_klique"));
    command.args(["skeleton", "make", "ring.ipuz", "--steps=20000"]);
    let text = command.current_dir(&folder).output().unwrap().stdout;
    let text = String::from_utf8(text).unwrap();
    assert!(text.contains("A fish") && !text.contains("1 < 2"), "{text}");
}

#[test]
fn a_puzzle_keeps_its_clues_when_the_list_is_spelled_anew() {
    let server = Server::start();
    for (list, language) in [
        ("word,clue\nbär,Brummt\n", "de"),
        ("word,clue\nijs,Brummt\n", "nl"),
    ] {
        let mut document = made(&server, list);
        document["contents"]["spelling"] = json!({ "language": language });
        assert_eq!(
            preview(&server, &document)["puzzle"]["clues"][0]["clue"],
            "Brummt"
        );
    }
}

#[test]
fn a_few_words_of_a_list_past_the_limit_are_made_and_exported() {
    let server = Server::start();
    let row =
        |number| json!({ "answer": format!("a{number:04}"), "clue": format!("Clue {number}") });
    let entries: Value = (0..6000).map(row).collect();
    let mut document =
        json!({ "contents": { "entries": entries, "look": { "reveal": ["a1984"] } } });
    let path = "/api/skeleton/make?words=3&document=true";
    let layout = server
        .post(path, document.to_string())
        .lines()
        .0
        .pop()
        .unwrap();
    assert_eq!(layout["words"], 3);
    document["puzzle"] = json!({ "layout": layout });
    assert!(
        export(&server, "to=txt", &document)
            .text()
            .contains("Clue 1984")
    );
}

#[test]
fn a_search_for_points_keeps_the_largest_part_that_a_changed_list_leaves() {
    let server = Server::start();
    // GO hangs on DOG, which hangs on the chain DART, TEN, NUT.
    let places = [
        ("go", 0, 2, "tb"),
        ("dog", 0, 0, "lr"),
        ("dart", 0, 0, "tb"),
        ("ten", 3, 0, "lr"),
        ("nut", 3, 2, "tb"),
    ]
    .map(|(id, row, col, dir)| {
        json!({"id": id, "word": id.to_uppercase(), "row": row, "col": col, "dir": dir})
    });
    let earlier = json!({"rows": 9, "cols": 9, "places": places});
    let update = |size: &str, list: &str| {
        let path = format!("/api/skeleton/solve?size={size}&time=3600&document=true");
        let mut document = document(&server, list);
        document["puzzle"] = json!({ "layout": earlier });
        let (mut layouts, _) = server.post(&path, document.to_string()).lines();
        let best = layouts.pop().unwrap();
        let has = |place: &Value| {
            let is_same = |new: &Value| {
                ["id", "row", "col", "dir"]
                    .iter()
                    .all(|key| new[key] == place[key])
            };
            best["places"].as_array().unwrap().iter().any(is_same)
        };
        (places.each_ref().map(has), best["score"].as_u64().unwrap())
    };
    assert_eq!(
        update("9", "go\ndart\nten\nnut\ntax\n"),
        ([false, false, true, true, true], 4)
    );
    assert_eq!(
        update("4", "go\ndog\ndart\nten\nnut\n"),
        ([true, true, true, true, false], 4)
    );
    assert_eq!(update("9", "go\napple\npear\n"), ([false; 5], 2));
}
