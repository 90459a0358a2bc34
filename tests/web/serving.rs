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
fn ctrl_c_ends_it_in_the_middle_of_a_search() {
    use crate::client::{LONG_LIST, LONG_SEARCH, wait_until};

    let mut server = Server::start();
    let mut search = server.post(LONG_SEARCH, LONG_LIST);
    search.line();
    let interrupt = format!("kill -INT {}", server.child.id());
    Command::new("sh")
        .args(["-c", &interrupt])
        .status()
        .unwrap();
    wait_until("it ends", || server.child.try_wait().unwrap().is_some());
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
}
