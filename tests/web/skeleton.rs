//! From a list to a file.

use serde_json::{Value, json};

use crate::client::{LONG_LIST, LONG_SEARCH, Reply, Server, wait_until};

const RING: &str = "word,clue\ncat,<script>\ncow,1 < 2 & 3\nten,“Two hands”\nwin,Come first\n";

fn make(server: &Server, list: &str) -> (Value, Value) {
    let (mut layouts, last) = server.post("/api/skeleton/make?time=3600", list).lines();
    (layouts.pop().unwrap(), last)
}

fn export(server: &Server, query: &str, layout: &Value) -> Reply {
    server.post(
        &format!("/api/skeleton/export?{query}"),
        format!("{layout}\n{RING}"),
    )
}

#[test]
fn a_list_is_read_from_its_bytes_with_its_warnings() {
    let list =
        b"word;clue\ncaf\xe9;A place for coffee\nice cream;Cold\ncaf\xe9;A place for coffee\n";
    let read = Server::start()
        .post("/api/skeleton/words?encoding=windows-1252", list)
        .json();
    assert_eq!(read["count"], 2);
    assert_eq!(read["entries"][0]["word"], "CAFÉ");
    assert_eq!(read["entries"][1]["enumeration"], "(3,5)");
    assert!(read["reading"].as_str().unwrap().contains("windows-1252"));
    assert!(read["warnings"][0].as_str().unwrap().starts_with("line 4"));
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
    let (ring, _) = make(&server, RING);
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
    let (ring, _) = make(&server, RING);
    let file = |query| export(&server, query, &ring);
    assert!(!file("to=txt").text().contains("Word bank"));
    let text = file("to=txt&title=Farm+%26+more&word-bank=true&sheets=worksheet").text();
    assert!(
        text.contains("Farm & more") && text.contains("Word bank") && !text.contains("Answer key")
    );
    assert_ne!(
        file("to=pdf&paper=letter").bytes(),
        file("to=pdf&paper=a4").bytes()
    );
    file("to=pdf&reveal=cat,+dog").assert_refused(400, "\"dog\" is not in the word list");
    file("to=doc").assert_refused(400, "pdf");
    file(&format!("to=pdf&title={}", "a".repeat(201))).assert_refused(400, "limit of 200");
}

#[test]
fn a_layout_is_checked_before_it_is_exported() {
    let server = Server::start();
    let (ring, _) = make(&server, RING);
    for (field, value) in [
        ("row", json!(u64::MAX)),
        ("col", json!(1)),
        ("id", json!("dog")),
    ] {
        let mut broken = ring.clone();
        broken["places"][0][field] = value;
        assert_eq!(export(&server, "to=txt", &broken).status, 400, "{field}");
    }
    export(&server, "to=txt", &json!([])).assert_refused(400, "not a layout");
}

#[test]
fn only_a_change_of_words_or_of_points_changes_a_fingerprint() {
    let server = Server::start();
    let prints = |rows: &str| {
        let list = format!("word,clue,points\n{rows}");
        server.post("/api/skeleton/words", list).json()["fingerprints"].take()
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
fn a_preview_needs_every_word_of_the_layout() {
    let server = Server::start();
    let (ring, _) = make(&server, RING);
    let preview = |list: &str| {
        server
            .post("/api/skeleton/preview", format!("{ring}\n{list}"))
            .json()
    };
    let clues = preview(&format!("{RING}hen,Layer\n"))["clues"].take();
    let numbers: Vec<_> = clues
        .as_array()
        .unwrap()
        .iter()
        .map(|clue| &clue["number"])
        .collect();
    assert_eq!(numbers, [1, 1, 2, 3]);
    assert_eq!(preview(&RING.replace("cow", "cod")), Value::Null);
}

#[test]
fn a_few_words_of_a_list_past_the_limit_are_made_and_exported() {
    let server = Server::start();
    let list: String = (0..6000)
        .map(|number| format!("a{number:04},Clue {number}\n"))
        .collect();
    let list = format!("word,clue\n{list}");
    let path = "/api/skeleton/make?time=0.5&words=3&reveal=a1984";
    let layout = server.post(path, &list).lines().0.pop().unwrap();
    assert_eq!(layout["words"], 3);
    let file = server.post("/api/skeleton/export?to=txt", format!("{layout}\n{list}"));
    assert!(file.text().contains("Clue 1984"));
}

#[test]
fn a_search_for_points_goes_on_from_a_kept_layout() {
    let server = Server::start();
    let path = "/api/skeleton/solve?size=9&time=3600";
    let place = |id, col, dir| json!({"id": id, "word": str::to_uppercase(id), "row": 4, "col": col, "dir": dir});
    let kept =
        json!({"rows": 9, "cols": 9, "places": [place("cat", 3, "lr"), place("tab", 5, "tb")]});
    let (layouts, _) = server
        .post(&format!("{path}&keep=true"), format!("{kept}\ncat\ntab\n"))
        .lines();
    let first = &layouts.last().unwrap()["places"][0];
    assert_eq!([&first["row"], &first["col"]], [4, 3]);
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
        let path = format!("/api/skeleton/solve?size={size}&time=3600&keep=true");
        let (mut layouts, _) = server.post(&path, format!("{earlier}\n{list}")).lines();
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
