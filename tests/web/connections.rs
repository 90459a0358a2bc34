//! Clients that are idle, slow or too many.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::thread::sleep;
use std::time::Duration;

use crate::client::{LONG_LIST, LONG_SEARCH, Reply, Server, wait_until};

const BRIEF_TIMEOUT: [&str; 4] = ["--client-timeout", "1s", "--max-time", "1h"];
/// No connection of a test ends by itself.
const LONG_TIMEOUT: [&str; 4] = ["--client-timeout", "1h", "--max-time", "1h"];

fn send(server: &Server, text: &str) -> TcpStream {
    let mut socket = server.connect();
    socket.write_all(text.as_bytes()).unwrap();
    socket
}

fn upload(server: &Server, length: usize) -> TcpStream {
    let host = server.host();
    let head = format!("POST /api/skeleton/words HTTP/1.1\r\n{host}\r\nContent-Length: {length}");
    send(server, &format!("{head}\r\n\r\n"))
}

/// What arrives until the server closes the connection, in either way.
fn until_closed(mut socket: TcpStream) -> String {
    let mut bytes = Vec::new();
    if let Err(cause) = socket.read_to_end(&mut bytes) {
        assert_eq!(cause.kind(), std::io::ErrorKind::ConnectionReset);
    }
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_silent_a_half_sent_and_an_idle_connection_are_closed() {
    let server = Server::with(&BRIEF_TIMEOUT);
    let silent = server.connect();
    let half_sent = send(&server, "GET / HTTP/1.1\r\nHo");
    let idle = send(
        &server,
        &format!("GET /api/status HTTP/1.1\r\n{}\r\n\r\n", server.host()),
    );
    assert_eq!(until_closed(silent), "");
    assert_eq!(until_closed(half_sent), "");
    assert!(until_closed(idle).starts_with("HTTP/1.1 200"));
}

#[test]
fn a_head_that_trickles_is_cut_off() {
    let server = Server::with(&BRIEF_TIMEOUT);
    let mut socket = send(&server, "GET / HTTP/1.1\r\nPadding: ");
    wait_until("it is closed", || socket.write_all(b"a").is_err());
}

#[test]
fn an_upload_that_stalls_or_trickles_is_refused() {
    let server = Server::with(&BRIEF_TIMEOUT);
    let stalled = upload(&server, 9);
    let trickling = upload(&server, 1 << 20);
    let mut sender = trickling.try_clone().unwrap();
    std::thread::spawn(move || {
        while sender.write_all(b"a").is_ok() {
            sleep(Duration::from_millis(20));
        }
    });
    Reply::read(stalled).assert_refused(408, "stalled for 1 s");
    Reply::read(trickling).assert_refused(408, "the upload");
}

#[test]
fn a_client_that_reads_no_replies_is_cut_off() {
    let server = Server::with(&BRIEF_TIMEOUT);
    let request = format!("GET / HTTP/1.1\r\n{}\r\n\r\n", server.host());
    let mut socket = server.connect();
    socket
        .set_write_timeout(socket.read_timeout().unwrap())
        .unwrap();
    let refusal =
        std::iter::repeat_with(|| socket.write_all(request.as_bytes())).find_map(Result::err);
    assert_ne!(refusal.unwrap().kind(), std::io::ErrorKind::WouldBlock);
}

#[test]
fn a_client_that_has_finished_sending_gets_its_whole_reply() {
    let server = Server::start();
    let (host, length) = (server.host(), LONG_LIST.len());
    let start = "POST /api/skeleton/solve?size=15&time=0.6 HTTP/1.0";
    let request = format!("{start}\r\n{host}\r\nContent-Length: {length}\r\n\r\n");
    let mut socket = send(&server, &request);
    socket.write_all(LONG_LIST).unwrap();
    socket.shutdown(Shutdown::Write).unwrap();
    assert_eq!(Reply::read(socket).lines().1["outcome"], "deadline");
}

#[test]
fn a_search_may_outlast_the_timeout() {
    let server = Server::with(&BRIEF_TIMEOUT);
    let search = server.post(LONG_SEARCH, LONG_LIST);
    // Past the longest that the server waits for a client.
    sleep(Duration::from_millis(4500));
    server.delete(&search.location());
    assert_eq!(search.lines().1["outcome"], "interrupted");
}

/// Opens more connections than the server can hold, and gives the warnings that this causes.
fn flood(mut server: Server) -> String {
    let search = server.post(LONG_SEARCH, LONG_LIST);
    let mut waiting: Vec<TcpStream> = (0..200)
        .map(|index| match index % 4 {
            0 => upload(&server, 9),
            1 => send(&server, "GET / HT"),
            _ => server.connect(),
        })
        .collect();
    assert_eq!(server.get("/").status, 200);
    assert_eq!(server.post("/api/lights", "").status, 201);
    assert_eq!(until_closed(waiting.swap_remove(0)), "");
    server.delete(&search.location());
    assert_eq!(search.lines().1["outcome"], "interrupted");
    server.kill_for_warnings()
}

#[test]
fn at_the_limit_the_longest_idle_make_way_and_searches_go_on() {
    let warnings = flood(Server::with(
        &[&LONG_TIMEOUT[..], &["--max-connections", "20"]].concat(),
    ));
    assert_eq!(warnings.lines().count(), 1, "{warnings}");
    assert!(warnings.contains("limit of 20 connections"), "{warnings}");
}

#[cfg(unix)]
#[test]
fn out_of_descriptors_it_says_so_and_keeps_answering() {
    let mut shell = std::process::Command::new("sh");
    shell.args([
        "-c",
        r#"ulimit -n 64 && exec "$0" "$@""#,
        env!("CARGO_BIN_EXE_klique"),
    ]);
    let warnings = flood(Server::run(shell, &LONG_TIMEOUT));
    assert!(warnings.contains("Too many open files"), "{warnings}");
}
