//! Lights Out and ShapeShifter.

use serde_json::{Value, json};

use crate::client::Server;

fn play(server: &Server, game: &str, event: Value) -> Value {
    server.post(game, event.to_string()).json()
}

#[test]
fn lights_flip_and_flip_back() {
    let server = Server::start();
    let game = server.post("/api/lights?size=2x3", "").location();
    let other = server.post("/api/lights?size=2x3", "").location();
    assert_eq!(
        play(&server, &game, json!({"click": {"row": 0, "col": 2}})),
        json!({"board": ["100", "110"], "moves": 1, "lit": 3})
    );
    assert_eq!(play(&server, &other, json!("progress"))["lit"], 6);
    assert_eq!(
        play(&server, &game, json!("undo"))["board"],
        json!(["111", "111"])
    );
    server
        .post(&game, r#"{"click":{"row":2,"col":0}}"#)
        .assert_refused(400, "board");
    server
        .post(&game, r#""dance""#)
        .assert_refused(400, "not an event");
}

#[test]
fn hints_put_out_the_contests_board_in_fifteen_clicks() {
    let server = Server::start();
    let game = server.post("/api/lights", "").location();
    for remaining in (1..=15).rev() {
        let hint = play(&server, &game, json!("hint"))["hint"].take();
        assert_eq!(hint["click"]["remaining"], remaining);
        play(&server, &game, hint);
    }
    let end = play(&server, &game, json!("hint"));
    assert_eq!((&end["lit"], &end["hint"]), (&json!(0), &json!("solved")));
}

#[test]
fn a_generated_game_is_won_by_its_solution() {
    let server = Server::start();
    let started = server.post("/api/shapeshifter?level=8&seed=3", "");
    let game = started.location();
    let mut view = started.json();
    let (_, last) = server.post(&format!("{game}/solve?time=3600"), "").lines();
    assert_eq!(
        (&view["won"], &last["outcome"]),
        (&json!(false), &json!("solved"))
    );
    for at in last["moves"].as_array().unwrap() {
        view = play(
            &server,
            &game,
            json!({"apply": {"shape": view["shapes"][0], "at": at}}),
        );
    }
    assert_eq!(view["won"], true);
}

#[test]
fn a_saved_game_is_played_by_its_rules() {
    let server = Server::start();
    let saved = r#"{"modulus":3,"goal":0,"board":["220"],"shapes":[["11"]]}"#;
    let started = server.post("/api/shapeshifter", saved);
    let game = started.location();
    let start = started.json();
    server.post(&game, r#""undo""#).assert_refused(400, "");
    server
        .post(&game, r#"{"apply":{"shape":["11"],"at":[0,2]}}"#)
        .assert_refused(400, "");
    assert_eq!(
        play(
            &server,
            &game,
            json!({"apply": {"shape": ["11"], "at": [0, 1]}})
        ),
        json!({"modulus": 3, "goal": 0, "board": ["201"], "shapes": [], "won": false})
    );
    let (_, last) = server.post(&format!("{game}/solve?time=3600"), "").lines();
    assert_eq!(last["outcome"], "impossible");
    assert_eq!(play(&server, &game, json!("undo")), start);
    server
        .post("/api/shapeshifter", "hello")
        .assert_refused(400, "saved game page");
}

#[test]
fn an_ended_game_is_gone() {
    let server = Server::start();
    for path in ["/api/lights", "/api/shapeshifter?level=1"] {
        let game = server.post(path, "").location();
        assert_eq!(server.count("games"), 1);
        server.delete(&game);
        assert_eq!(server.count("games"), 0);
        server
            .post(&game, r#""undo""#)
            .assert_refused(404, "start a new one");
    }
}

#[test]
fn a_game_is_resumed_from_its_start_and_its_moves() {
    let server = Server::start();
    let click = |row, col| json!({"click": {"row": row, "col": col}});
    let apply = |col| json!({"apply": {"shape": ["11"], "at": [0, col]}});
    let shapeshifter = r#"{"modulus":3,"goal":0,"board":["220"],"shapes":[["11"],["11"]]}"#;
    for (puzzle, query, body, moves, illegal) in [
        (
            "lights",
            "?size=4&seed=2",
            "",
            [click(0, 1), click(3, 3)],
            click(4, 0),
        ),
        (
            "shapeshifter",
            "",
            shapeshifter,
            [apply(0), apply(1)],
            apply(2),
        ),
    ] {
        let started = server.post(&format!("/api/{puzzle}{query}"), body);
        let (game, start) = (started.location(), started.json());
        let views = moves.clone().map(|event| play(&server, &game, event));
        let resume = |moves: &[Value]| {
            let saved = json!({"start": start, "moves": moves});
            server.post(&format!("/api/{puzzle}/resume"), saved.to_string())
        };
        let resumed = resume(&moves);
        let copy = resumed.location();
        assert_eq!(resumed.json(), views[1]);
        assert_eq!(play(&server, &copy, json!("undo")), views[0]);

        let games = server.count("games");
        assert_eq!(resume(&[illegal]).status, 400);
        assert_eq!(server.count("games"), games);
    }
}

#[test]
fn a_move_past_the_edge_is_told_with_rows_from_one() {
    let server = Server::start();
    let saved = r#"{"modulus":2,"goal":0,"board":["1"],"shapes":[["11"]]}"#;
    let game = server.post("/api/shapeshifter", saved).location();
    server
        .post(&game, r#"{"apply":{"shape":["11"],"at":[0,0]}}"#)
        .assert_refused(400, "row 1, column 1");
}

#[test]
fn lights_are_solved_from_where_they_stand() {
    let server = Server::start();
    let game = server.post("/api/lights?size=3", "").location();
    play(&server, &game, json!({"click": {"row": 1, "col": 1}}));
    let (_, last) = server.post(&format!("{game}/solve?time=3600"), "").lines();
    assert_eq!(last["clicks"], json!(["101", "000", "101"]));
}

#[test]
fn lights_start_from_rows_in_the_body() {
    let server = Server::start();
    let view = server.post("/api/lights", "0 1 0\r\n1 1 1\r\n").json();
    assert_eq!(
        (&view["board"], &view["lit"]),
        (&json!(["010", "111"]), &json!(4))
    );
    let post = |rows: &str| server.post("/api/lights", rows);
    post("010\n11\n").assert_refused(400, "line 2");
    post(&"1".repeat(65)).assert_refused(400, "64 a side");
    assert_eq!(server.count("games"), 1);
}
