//! A NATS server on loopback, and other programs that must not outlive their test.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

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
        Self::with_config("jetstream: true")
    }

    pub fn with_config(config: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("server.conf"), config).unwrap();
        let mut server = Self {
            process: None,
            port: -1,
            folder,
        };
        server.restart();
        server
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
