//! TLS, to one server and to a cluster.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::thread;

use tempfile::TempDir;

use crate::Server;
use crate::server::Running;
use crate::sign_in::{gets_in, worker};

/// Writes `NAME.pem` and `NAME.key`: an authority, or a certificate for loopback that one signed.
/// The one called `named` is for loopback's name, and the others are for its address.
fn certify(folder: &Path, name: &str, authority: Option<&str>) {
    let mut request = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 \
         -subj /CN={name} -keyout {name}.key -out {name}.pem"
    );
    if let Some(authority) = authority {
        let host = if name == "named" {
            "DNS:localhost"
        } else {
            "IP:127.0.0.1"
        };
        request += &format!(
            " -CA {authority}.pem -CAkey {authority}.key \
             -addext subjectAltName={host} -addext basicConstraints=CA:FALSE"
        );
    }
    let made = Command::new("openssl")
        .args(request.split(' '))
        .current_dir(folder)
        .output();
    assert!(made.expect("openssl must be installed").status.success());
}

fn certificates() -> TempDir {
    let keys = tempfile::tempdir().unwrap();
    for (name, authority) in [
        ("ca", None),
        ("stranger", None),
        ("server", Some("ca")),
        ("named", Some("ca")),
        ("client", Some("ca")),
    ] {
        certify(keys.path(), name, authority);
    }
    keys
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn tls_checks_both_sides() {
    let keys = certificates();
    let folder = keys.path().display();
    let server = Server::with_config(&format!(
        "tls {{ cert_file: '{folder}/server.pem', key_file: '{folder}/server.key', \
         ca_file: '{folder}/ca.pem', verify: true, timeout: 10 }}"
    ));
    let plain_server = Server::with_config("");
    let certificate = "--nats-cert client.pem --nats-key client.key";
    for (server, flags, is_let_in) in [
        (&server, format!("--nats-ca ca.pem {certificate}"), true),
        (
            &server,
            format!("--nats-ca stranger.pem {certificate}"),
            false,
        ),
        (&server, "--nats-ca ca.pem".to_owned(), false),
        (&plain_server, "--nats-ca ca.pem".to_owned(), false),
    ] {
        let mut worker = worker(&server.url());
        assert_eq!(
            gets_in(worker.args(flags.split(' ')).current_dir(&keys), "PRIVATE"),
            is_let_in,
            "{flags}"
        );
    }
}

/// Greets clients as a server with `handshake_first` does, and returns its URL.
fn imitate_tls_first(keys: &Path) -> String {
    use async_nats::rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
    use async_nats::rustls::{ServerConfig, ServerConnection, StreamOwned};

    let certificate = CertificateDer::from_pem_file(keys.join("server.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(keys.join("server.key")).unwrap();
    #[allow(
        deprecated,
        reason = "the client's own provider is all that is compiled"
    )]
    let config = ServerConfig::builder().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![certificate], key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("nats://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for socket in listener.incoming().map_while(Result::ok) {
            let tls = ServerConnection::new(Arc::clone(&config)).unwrap();
            let mut client = StreamOwned::new(tls, socket);
            thread::spawn(move || {
                client.write_all(b"INFO {\"max_payload\":1024}\r\nPONG\r\n")?;
                io::copy(&mut client, &mut io::sink())
            });
        }
    });
    url
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn a_server_that_is_silent_until_tls_is_up_can_be_reached() {
    let (keys, mut server) = (certificates(), Server::start());
    // nats-server learnt this in 2.10.4.
    let url = if server.info()["version"]
        .as_str()
        .unwrap()
        .starts_with("2.9.")
    {
        imitate_tls_first(keys.path())
    } else {
        let folder = keys.path().display();
        server.restart_with(&format!(
            "tls {{ cert_file: '{folder}/server.pem', key_file: '{folder}/server.key', \
             handshake_first: true }}"
        ));
        server.url()
    };
    let trusting = |authority| {
        let mut worker = worker(&url);
        worker.args(["--nats-ca", authority]).current_dir(&keys);
        worker
    };
    assert!(gets_in(&mut trusting("ca.pem"), "PRIVATE"));
    let said = trusting("stranger.pem").output().unwrap().stderr;
    let said = String::from_utf8_lossy(&said);
    assert!(said.contains("invalid peer certificate"), "{said}");
}

/// Kills the first node of a cluster whose nodes have these `certificates` and are `listed` under
/// that host, and says whether a worker that knows only the first, as `host`, moves to another.
fn moves(certificates: [&str; 3], listed: &str, host: &str, trust: Trust) -> bool {
    let keys = self::certificates();
    let folder = keys.path().display();
    let mut nodes = Server::cluster_with(certificates.map(|name| {
        format!(
            "client_advertise: '{listed}'\n\
             tls {{ cert_file: '{folder}/{name}.pem', key_file: '{folder}/{name}.key', timeout: 10 }}"
        )
    }));
    let mut command = worker(&nodes[0].url().replace("127.0.0.1", host));
    match trust {
        Trust::OwnAuthority => command.args(["--nats-ca", "ca.pem"]),
        Trust::System => command.env("SSL_CERT_FILE", "ca.pem"),
    };
    let worker = command.current_dir(&keys).stderr(Stdio::piped()).spawn();
    let mut worker = Running(worker.unwrap());
    let mut said = BufReader::new(worker.0.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let first = said.next().unwrap();
    assert!(first.starts_with("working for"), "{first}");
    nodes[0].kill();
    // A worker that knows of no other node tries the first again and again.
    let (verdict, heard) = std::sync::mpsc::channel();
    thread::spawn(move || {
        verdict.send(said.find(|line| line.contains("reconnected") || line.contains("certificate")))
    });
    let line = heard.recv_timeout(crate::HANG).expect("it is stranded");
    line.unwrap().contains("reconnected")
}

#[derive(Clone, Copy, Debug)]
enum Trust {
    OwnAuthority,
    System,
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn one_url_is_enough_to_move_to_another_node() {
    for trust in [Trust::OwnAuthority, Trust::System] {
        for (certificate, host) in [("server", "127.0.0.1"), ("named", "localhost")] {
            assert!(
                moves([certificate; 3], "127.0.0.1", host, trust),
                "{host}, {trust:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn a_host_that_only_a_greeting_names_is_trusted_only_under_the_users_authority() {
    let moves = |trust| {
        moves(
            ["server", "named", "named"],
            "localhost",
            "127.0.0.1",
            trust,
        )
    };
    assert!(moves(Trust::OwnAuthority));
    let version = Server::start().info()["version"].to_string();
    let minor: u32 = version.split('.').nth(1).unwrap().parse().unwrap();
    // From 2.12 on, the nodes are listed inside TLS too.
    assert_eq!(moves(Trust::System), minor >= 12);
}
