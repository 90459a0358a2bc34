//! Tokens, passwords, credentials files and TLS.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::Server;
use crate::command::klique;
use crate::server::Running;

const SECRET: &str = "open-sesame";

/// Whether a worker gets in. Either way, it must not show `secret`.
fn gets_in(worker: &mut Command, secret: &str) -> bool {
    let mut worker = Running(worker.stderr(Stdio::piped()).spawn().unwrap());
    let said = BufReader::new(worker.0.stderr.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    assert!(!said.contains(secret), "{said}");
    assert!(
        said.starts_with("working for") || said.starts_with("error: "),
        "{said}"
    );
    said.starts_with("working for")
}

fn worker(url: &str) -> Command {
    klique(url, &["worker", "--threads", "1"])
}

fn url_with(server: &Server, sign_in: &str) -> String {
    server.url().replace("://", &format!("://{sign_in}@"))
}

#[test]
#[ignore = "needs nats-server"]
fn a_token_comes_from_the_environment_or_the_url() {
    let server = Server::with_config(&format!("authorization {{ token: \"{SECRET}\" }}"));
    assert!(gets_in(
        worker(&server.url()).env("NATS_TOKEN", SECRET),
        SECRET
    ));
    assert!(gets_in(&mut worker(&url_with(&server, SECRET)), SECRET));
    assert!(!gets_in(
        &mut worker(&url_with(&server, "wrong-token")),
        "wrong-token"
    ));
    assert!(!gets_in(&mut worker(&server.url()), SECRET));
}

#[test]
#[ignore = "needs nats-server"]
fn a_password_comes_from_the_url() {
    let server = Server::with_config(&format!(
        "authorization {{ user: lab, password: \"{SECRET}/1\" }}"
    ));
    assert!(gets_in(
        &mut worker(&url_with(&server, &format!("lab:{SECRET}%2F1"))),
        SECRET
    ));
    assert!(!gets_in(
        &mut worker(&url_with(&server, &format!("lab:{SECRET}"))),
        SECRET
    ));
}

#[test]
#[ignore = "needs nats-server"]
fn a_credentials_file_is_signed_by_the_servers_operator() {
    use base64::Engine;
    use nkeys::KeyPair;
    use serde_json::{Value, json};

    let token = |issuer: &KeyPair, subject: &KeyPair, mut nats: Value| {
        let encode = |bytes: &[u8]| base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(bytes);
        nats["version"] = 2.into();
        let claims = json!({"iss": issuer.public_key(), "sub": subject.public_key(), "nats": nats});
        let header = encode(br#"{"typ":"JWT","alg":"ed25519-nkey"}"#);
        let signed = format!("{header}.{}", encode(claims.to_string().as_bytes()));
        format!(
            "{signed}.{}",
            encode(&issuer.sign(signed.as_bytes()).unwrap())
        )
    };
    let (operator, account) = (KeyPair::new_operator(), KeyPair::new_account());
    let limits = json!({"subs": -1, "data": -1, "payload": -1, "conn": -1});
    let server = Server::with_config(&format!(
        "operator: {}\nresolver: MEMORY\nresolver_preload: {{ {}: {} }}",
        token(&operator, &operator, json!({"type": "operator"})),
        account.public_key(),
        token(
            &operator,
            &account,
            json!({"type": "account", "limits": limits})
        ),
    ));

    for (issuer, is_known) in [(account, true), (KeyPair::new_account(), false)] {
        let user = KeyPair::new_user();
        let (jwt, seed) = (
            token(&issuer, &user, json!({"type": "user", "subs": -1})),
            user.seed().unwrap(),
        );
        let block =
            |name, text| format!("-----BEGIN {name}-----\n{text}\n------END {name}------\n\n");
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(
            &file,
            block("NATS USER JWT", &jwt) + &block("USER NKEY SEED", &seed),
        )
        .unwrap();
        assert_eq!(
            gets_in(
                worker(&server.url()).arg("--nats-creds").arg(file.path()),
                &seed
            ),
            is_known
        );
    }
}

/// Writes `NAME.pem` and `NAME.key`: an authority, or a certificate for loopback that one signed.
fn certify(folder: &Path, name: &str, authority: Option<&str>) {
    let mut request = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 \
         -subj /CN={name} -keyout {name}.key -out {name}.pem"
    );
    if let Some(authority) = authority {
        request += &format!(
            " -CA {authority}.pem -CAkey {authority}.key \
             -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
        );
    }
    let made = Command::new("openssl")
        .args(request.split(' '))
        .current_dir(folder)
        .output();
    assert!(made.expect("openssl must be installed").status.success());
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn tls_checks_both_sides() {
    let keys = tempfile::tempdir().unwrap();
    for (name, authority) in [
        ("ca", None),
        ("stranger", None),
        ("server", Some("ca")),
        ("client", Some("ca")),
    ] {
        certify(keys.path(), name, authority);
    }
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
