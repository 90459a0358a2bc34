//! Tokens, passwords and credentials files.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::command::klique;
use crate::server::Running;
use crate::{Machine, Server};

const SECRET: &str = "open-sesame";

/// Whether a worker gets in. Either way, it must not show `secret`.
pub fn gets_in(worker: &mut Command, secret: &str) -> bool {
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

pub fn worker(url: &str) -> Command {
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

fn server_for(user: &str) -> Server {
    Server::with_config(&password_of(user))
}

fn password_of(user: &str) -> String {
    format!("authorization {{ user: {user}, password: {SECRET} }}")
}

#[test]
#[ignore = "needs nats-server"]
fn a_secret_goes_only_to_the_server_that_it_is_written_with() {
    let (mut dead, alive) = (server_for("ann"), server_for("ann"));
    dead.kill();
    let (with_secret, without) = (url_with(&dead, &format!("ann:{SECRET}")), alive.url());
    for urls in [[&*with_secret, &*without], [&*without, &*with_secret]] {
        assert!(!gets_in(&mut worker(&urls.join(",")), SECRET));
    }
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn each_server_of_a_list_gets_its_own_secret_after_a_loss_too() {
    let (mut first, mut second) = (server_for("ann"), server_for("bob"));
    let urls = [(&first, "ann"), (&second, "bob")]
        .map(|(server, user)| url_with(server, &format!("{user}:{SECRET}")));
    second.kill();
    let machine = Machine::at(&urls.join(",")).await;
    second.restart();
    first.kill();
    machine.notices("reconnected").await;
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_changed_password_is_given_as_the_reason_for_not_reconnecting() {
    let mut server = server_for("ann");
    let machine = Machine::at(&url_with(&server, &format!("ann:{SECRET}"))).await;
    server.restart_with("authorization { user: ann, password: new }");
    let reason = format!("at {}: authorization violation", server.url());
    machine.notices(&reason).await;
    server.restart_with(&password_of("ann"));
    machine.notices("reconnected").await;
    assert!(!machine.notices.lock().unwrap().concat().contains(SECRET));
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
