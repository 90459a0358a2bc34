//! A NATS server on loopback, and other programs that must not outlive their test.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

/// A child process that is killed when this is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Server {
    process: Option<Running>,
    /// -1 until the server has picked a free one.
    port: i32,
    folder: TempDir,
}

impl Server {
    pub fn start() -> Self {
        Self::with_config("")
    }

    pub fn with_config(config: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Self {
            process: None,
            port: -1,
            folder,
        };
        server.restart_with(config);
        server
    }

    /// Three servers that know of each other. They run JetStream, as many real ones do.
    pub fn cluster_of_three() -> [Self; 3] {
        Self::cluster_with(["jetstream: true"; 3].map(String::from))
    }

    pub fn cluster_with(configs: [String; 3]) -> [Self; 3] {
        let mut routes = Vec::new();
        let nodes = [0, 1, 2].map(|number| {
            // JetStream insists on a route, and the first node has no peer yet but itself.
            let own = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr());
            let own = own.unwrap();
            routes.push(format!("\"nats://{own}\""));
            Self::with_config(&format!(
                "server_name: n{number}\n{}\n\
                 cluster {{ name: lab, listen: \"{own}\", routes: [{}] }}",
                configs[number],
                routes.join(",")
            ))
        });
        for node in &nodes {
            while node.info()["connect_urls"].as_array().map(Vec::len) != Some(3) {
                std::thread::sleep(Duration::from_millis(20));
            }
        }
        nodes
    }

    /// What the server says to a new client.
    pub fn info(&self) -> serde_json::Value {
        let socket = TcpStream::connect(format!("127.0.0.1:{}", self.port)).unwrap();
        let line = BufReader::new(socket).lines().next().unwrap().unwrap();
        serde_json::from_str(line.trim_start_matches("INFO")).unwrap()
    }

    /// Stops the server dead with its sockets open, as when its machine loses power.
    pub fn pause(&self) {
        crate::signals::send(&self.process.as_ref().unwrap().0, libc::SIGSTOP);
    }

    pub fn restart_with(&mut self, config: &str) {
        std::fs::write(self.folder.path().join("server.conf"), config).unwrap();
        self.restart();
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    pub fn kill(&mut self) {
        self.process = None;
    }

    /// Kills the server, with all that it held, and starts another on its port.
    pub fn restart(&mut self) {
        self.kill();
        // Debian puts it in a folder that only root has on the PATH.
        let path = format!("{}:/usr/sbin", std::env::var("PATH").unwrap_or_default());
        let mut child = Command::new("nats-server")
            .env("PATH", path)
            .env("TMPDIR", self.folder.path())
            .current_dir(self.folder.path())
            .args([
                "-a",
                "127.0.0.1",
                "-p",
                &self.port.to_string(),
                "-c",
                "server.conf",
            ])
            .stderr(Stdio::piped())
            .spawn()
            .expect("nats-server must be installed");
        let mut log = BufReader::new(child.stderr.take().unwrap())
            .lines()
            .map_while(Result::ok);
        self.process = Some(Running(child));
        let mut said = String::new();
        let port = log.find_map(|line| {
            said += &line;
            line.split_once("client connections on 127.0.0.1:")?
                .1
                .trim()
                .parse()
                .ok()
        });
        self.port = port.unwrap_or_else(|| panic!("nats-server did not start: {said}"));
        std::thread::spawn(move || log.for_each(drop));
    }
}
