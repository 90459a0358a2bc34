//! Starting, stopping, the page's files, and who may ask for them.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::client::Server;

#[test]
fn it_serves_every_file_of_the_page_on_loopback() {
    let server = Server::start();
    assert!(server.address.starts_with("127.0.0.1:"));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/web/page");
    for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = file.file_name().into_string().unwrap();
        let reply = server.get(&format!("/{}", name.trim_start_matches("index.html")));
        assert!(reply.headers["content-security-policy"].starts_with("default-src 'none'"));
        assert_eq!(reply.bytes(), fs::read(file.path()).unwrap(), "{name}");
    }
    server
        .get("/Cargo.toml")
        .assert_refused(404, "nothing at this address");
}

#[test]
fn every_refusal_gives_its_reason_as_json() {
    let server = Server::start();
    let wrong_method = server.get("/api/lights");
    assert_eq!(wrong_method.headers["allow"], "POST");
    wrong_method.assert_refused(405, "methods");
    server.post("/", "").assert_refused(405, "methods");
    server
        .post("/api/lights/%FF", "")
        .assert_refused(400, "`id`");
    let get_long = |length| server.get(&format!("/{}", "a".repeat(length)));
    get_long(70_000).assert_refused(414, "64 KiB");
    get_long(9_000_000).assert_refused(431, "128 KiB");
    server.get("/two words").assert_refused(400, "HTTP");
}

#[test]
fn a_foreign_host_header_is_refused() {
    let server = Server::with(&["--allow-host", "classroom.test"]);
    let get = |host: &str| server.raw("GET /", &[format!("Host: {host}")], b"");
    for host in [
        "localhost:9",
        "LOCALHOST",
        "[::1]:80",
        "classroom.test:8080",
    ] {
        assert_eq!(get(host).status, 200, "{host}");
    }
    for host in [
        "other.test",
        "localhost.other.test",
        "other.test@localhost",
        "192.0.2.1",
        "",
    ] {
        get(host).assert_refused(403, "Host");
    }
    server.raw("GET /", &[], b"").assert_refused(403, "Host");
}

#[test]
fn a_foreign_origin_header_is_refused() {
    let server = Server::start();
    let post = |origin: &str| {
        server.raw(
            "POST /api/lights",
            &[server.host(), format!("Origin: {origin}")],
            b"",
        )
    };
    for origin in ["http://other.test", "http://127.0.0.1:1", "null"] {
        post(origin).assert_refused(403, "Origin");
    }
    assert_eq!(server.count("games"), 0);
    assert_eq!(post(&format!("http://{}", server.address)).status, 201);
}

#[test]
fn a_port_in_use_is_named() {
    let server = Server::start();
    let (_, port) = server.address.split_once(':').unwrap();
    let second = Command::new(env!("CARGO_BIN_EXE_klique"))
        .args(["serve", "--port", port])
        .output()
        .unwrap();
    assert_eq!(second.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&second.stderr).contains(&format!("--port {port}")));
}

#[cfg(unix)]
#[test]
fn a_signal_ends_each_search_with_its_best_and_lets_a_request_finish() {
    use std::io::{Read, Write};

    use crate::client::{LONG_LIST, LONG_SEARCH, Reply, wait_until};

    for signal in [libc::SIGINT, libc::SIGTERM] {
        let mut server = Server::start();
        let _idle = server.connect();
        let game = server.post("/api/lights", "").location();
        let mut search = server.post(LONG_SEARCH, LONG_LIST);
        search.line();
        let (mut click, host) = (server.connect(), server.host());
        let headers = "Expect: 100-continue\r\nContent-Length: 27";
        write!(click, "POST {game} HTTP/1.1\r\n{host}\r\n{headers}\r\n\r\n").unwrap();
        click
            .read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()])
            .unwrap();

        crate::signals::send(&server.child, signal);
        assert_eq!(search.lines().1["outcome"], "interrupted");
        click.write_all(br#"{"click":{"row":0,"col":0}}"#).unwrap();
        assert_eq!(Reply::read(click).json()["lit"], 22);
        wait_until("it ends", || server.child.try_wait().unwrap().is_some());
        assert_eq!(server.child.wait().unwrap().code(), Some(0));
        assert_eq!(server.kill_for_warnings(), "");
    }
}
