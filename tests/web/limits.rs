//! Each limit, and the reply past it.

use std::io::Write;

use serde_json::json;

use crate::client::{LONG_LIST, LONG_SEARCH, Reply, Server, wait_until};

const MAX_BODY_BYTES: usize = 8 << 20;

#[test]
fn a_body_announced_as_too_large_is_refused_unread() {
    let server = Server::start();
    let headers = [
        server.host(),
        format!("Content-Length: {}", MAX_BODY_BYTES + 1),
    ];
    server
        .raw("POST /api/skeleton/words", &headers, b"")
        .assert_refused(413, "8 MiB");
}

#[test]
fn a_client_that_sends_all_of_a_large_body_first_still_gets_its_refusal() {
    let (server, body) = (Server::start(), vec![b'a'; 3 * MAX_BODY_BYTES]);
    let post = |path| server.post(path, &body);
    post("/api/skeleton/words").assert_refused(413, "8 MiB");
    post("/api/nothing").assert_refused(404, "nothing");
}

#[test]
fn a_body_in_chunks_is_refused_once_it_is_too_large() {
    let server = Server::start();
    let (mut socket, host, length) = (server.connect(), server.host(), MAX_BODY_BYTES + 1);
    let head = format!("POST /api/skeleton/words HTTP/1.1\r\n{host}\r\nTransfer-Encoding: chunked");
    let request = format!("{head}\r\n\r\n{length:x}\r\n{}", "a".repeat(length));
    socket.write_all(request.as_bytes()).unwrap();
    Reply::read(socket).assert_refused(413, "8 MiB");
}

#[test]
fn search_time_is_limited() {
    let server = Server::with(&["--max-time", "50ms"]);
    let search = |time| {
        server.post(
            &format!("/api/skeleton/solve?size=15&time={time}"),
            LONG_LIST,
        )
    };
    for time in ["0.06", "-1", "NaN", "inf"] {
        search(time).assert_refused(400, "from 0 to 0.05 s");
    }
    assert_eq!(search("").lines().1["outcome"], "deadline");
}

#[test]
fn a_search_past_the_limit_is_refused_until_another_ends() {
    let server = Server::with(&["--max-time", "1h", "--max-searches", "1"]);
    let running = server.post(LONG_SEARCH, LONG_LIST);
    server
        .post(LONG_SEARCH, LONG_LIST)
        .assert_refused(503, "searches at once");
    let game = server.post("/api/lights", "").location();
    server
        .post(&game, r#""hint""#)
        .assert_refused(503, "searches at once");
    server.delete(&running.location());
    running.lines();
    assert_eq!(server.post(LONG_SEARCH, LONG_LIST).status, 200);
}

#[test]
fn games_are_limited_in_number() {
    let server = Server::start();
    let games: Vec<String> = (0..256)
        .map(|_| server.post("/api/lights", "").location())
        .collect();
    server
        .post("/api/lights", "")
        .assert_refused(503, "256 games");
    server.delete(&games[0]);
    assert_eq!(server.post("/api/lights", "").status, 201);
}

#[test]
fn games_are_limited_in_size() {
    let server = Server::start();
    assert_eq!(server.post("/api/lights?size=64", "").status, 201);
    server
        .post("/api/lights?size=3x65", "")
        .assert_refused(400, "64 a side");
    for (board, shapes) in [("0".repeat(33), 1), ("0".to_owned(), 101)] {
        let game =
            json!({"modulus": 2, "goal": 0, "board": [board], "shapes": vec![["1"]; shapes]});
        server
            .post("/api/shapeshifter", game.to_string())
            .assert_refused(400, "100 shapes and 32");
    }
}

#[test]
fn stalled_uploads_do_not_hold_up_the_page() {
    let server = Server::start();
    let head = format!(
        "POST /api/skeleton/words HTTP/1.0\r\n{}\r\nContent-Length: 9\r\n\r\n",
        server.host()
    );
    let stall = || {
        let mut socket = server.connect();
        socket.write_all(head.as_bytes()).unwrap();
        socket
    };
    let mut stalled: Vec<_> = (0..128).map(|_| stall()).collect();
    let ask = || server.post("/api/skeleton/words", "cat");
    wait_until("the server is full", || {
        // The question itself may have taken a place from one of them.
        stalled.push(stall());
        ask().status == 503
    });
    ask().assert_refused(503, "128 requests");
    assert_eq!(server.get("/").status, 200);
    drop(stalled);
    wait_until("there is room again", || ask().status == 200);
}

#[test]
fn fifty_searches_all_get_on_while_the_page_answers() {
    let server = Server::start();
    let mut searches: Vec<Reply> = (0..50)
        .map(|_| server.post(LONG_SEARCH, LONG_LIST))
        .collect();
    for search in &mut searches {
        assert!(search.line()["places"].is_array());
    }
    assert_eq!(server.count("searches"), 50);
    assert!(server.get("/").text().contains("<title>klique</title>"));
    drop(searches);
    wait_until("they end", || server.count("searches") == 0);
}
