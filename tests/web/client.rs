//! The real binary on a free port, and just enough HTTP to talk to it.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

/// Only a test that has hung waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// No search proves anything about this list, so it runs until it is stopped.
pub const LONG_LIST: &[u8] = include_bytes!("../../examples/lists/nature.txt");
pub const LONG_SEARCH: &str = "/api/skeleton/solve?size=15&time=3600";

pub struct Server {
    pub child: Child,
    /// Like `127.0.0.1:41234`.
    pub address: String,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&["--max-time", "1h"])
    }

    pub fn with(flags: &[&str]) -> Self {
        Self::run(Command::new(env!("CARGO_BIN_EXE_klique")), flags)
    }

    pub fn run(mut klique: Command, flags: &[&str]) -> Self {
        #[cfg(unix)]
        crate::signals::heeding(&mut klique);
        let mut child = klique
            .args(["serve", "--port", "0"])
            .args(flags)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        output.read_line(&mut line).unwrap();
        let address = line
            .trim_start_matches("http://")
            .trim_end_matches(['/', '\n']);
        Self {
            child,
            address: address.to_owned(),
        }
    }

    /// Sends `start`, such as `GET /`, with exactly these headers. HTTP/1.0 has no chunks to
    /// decode: the reply's body ends with the connection.
    pub fn raw(&self, start: &str, headers: &[String], body: &[u8]) -> Reply {
        let mut socket = self.connect();
        let headers: String = headers.iter().map(|line| line.clone() + "\r\n").collect();
        let head = format!("{start} HTTP/1.0\r\n{headers}\r\n");
        socket.write_all(&[head.as_bytes(), body].concat()).unwrap();
        Reply::read(socket)
    }

    pub fn connect(&self) -> TcpStream {
        let socket = TcpStream::connect(&self.address).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        socket
    }

    pub fn host(&self) -> String {
        format!("Host: {}", self.address)
    }

    pub fn get(&self, path: &str) -> Reply {
        self.raw(&format!("GET {path}"), &[self.host()], b"")
    }

    pub fn post(&self, path: &str, body: impl AsRef<[u8]>) -> Reply {
        let length = format!("Content-Length: {}", body.as_ref().len());
        self.raw(
            &format!("POST {path}"),
            &[self.host(), length],
            body.as_ref(),
        )
    }

    pub fn delete(&self, path: &str) {
        let reply = self.raw(&format!("DELETE {path}"), &[self.host()], b"");
        assert_eq!(reply.status, 204);
    }

    /// What it has written to standard error.
    pub fn kill_for_warnings(&mut self) -> String {
        let _ = self.child.kill();
        let warnings = self.child.stderr.take().map(std::io::read_to_string);
        warnings.and_then(Result::ok).unwrap_or_default()
    }

    /// The number of `searches` or of `games`.
    pub fn count(&self, what: &str) -> u64 {
        self.get("/api/status").json()[what].as_u64().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        eprint!("{}", self.kill_for_warnings());
        let _ = self.child.wait();
    }
}

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "still waiting until {what}");
        sleep(Duration::from_millis(20));
    }
}

/// A reply whose body is yet to be read. Dropping it closes the connection.
pub struct Reply {
    pub status: u16,
    pub headers: HashMap<String, String>,
    body: BufReader<TcpStream>,
}

impl Reply {
    pub fn read(socket: TcpStream) -> Self {
        let mut body = BufReader::new(socket);
        let mut lines = body.by_ref().lines().map(Result::unwrap);
        let first = lines.next().unwrap();
        let header = |line: String| {
            let (name, value) = line.split_once(": ")?;
            Some((name.to_lowercase(), value.to_owned()))
        };
        Self {
            status: first.split(' ').nth(1).unwrap().parse().unwrap(),
            headers: lines.map_while(header).collect(),
            body,
        }
    }

    pub fn location(&self) -> String {
        self.headers["location"].clone()
    }

    pub fn bytes(mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.body.read_to_end(&mut bytes).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        assert!(self.status < 300, "{}: {text}", self.status);
        bytes
    }

    pub fn text(self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }

    pub fn json(self) -> Value {
        serde_json::from_slice(&self.bytes()).unwrap()
    }

    pub fn line(&mut self) -> Value {
        let mut line = String::new();
        self.body.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// The lines that are left before the last, and the last.
    pub fn lines(self) -> (Vec<Value>, Value) {
        let parse = |line| serde_json::from_str(line).unwrap();
        let text = self.text();
        let mut lines: Vec<Value> = text.lines().map(parse).collect();
        let last = lines.pop().unwrap();
        (lines, last)
    }

    #[track_caller]
    pub fn assert_refused(mut self, status: u16, cause: &str) {
        let mut body = vec![0; self.headers["content-length"].parse().unwrap()];
        self.body.read_exact(&mut body).unwrap();
        let body: Value = serde_json::from_slice(&body).unwrap();
        assert_eq!(self.status, status, "{body}");
        assert!(body["error"].as_str().unwrap().contains(cause), "{body}");
    }
}
