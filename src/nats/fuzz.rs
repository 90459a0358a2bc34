//! Every place where bytes from another machine are read, for fuzzers. None may panic.

use std::sync::Arc;

use super::distributed::coordinator::Coordinator;
use super::distributed::protocol::{Call, News, Terms, VERSION};
use super::distributed::transfer;
use super::notices::Notices;
use super::process::protocol as process;
use super::{Portable, wire};
use crate::search::{self, Budget};
use crate::shapeshifter::Game;
use crate::skeleton::{Problem, Size, Word};

const MAX_PAYLOAD: usize = 256;

/// Takes `input` for messages that are separated by zero bytes, and feeds them to every reader.
pub fn messages(input: &[u8]) {
    let words = [Word::new("a", "KLIC", 2), Word::new("b", "LOGIC", 3)];
    let size = Size::square(6).expect("a valid size");
    search_messages(Problem::new(size, words).expect("a valid problem"), input);
    search_messages(Game::level(1, 1).expect("a valid level"), input);
    for message in input.split(|&byte| byte == 0) {
        let _ = process::VERSION.decode::<process::Open>(message);
        let _ = process::VERSION.decode::<process::Request<Vec<process::Packed>>>(message);
        let _ = process::VERSION.decode_answer::<Vec<process::Answer>>(message);
    }
}

fn search_messages<P: Portable>(problem: P, input: &[u8]) {
    let (problem, budget) = (Arc::new(problem), Budget::unlimited());
    let (search, _solutions) = search::open(budget.clone());
    let notices = Notices::new(|_| {});
    let mut coordinator = Coordinator::new(Arc::clone(&problem), search, &budget, notices)
        .expect("a problem that can be sent");
    let mut transfers = transfer::Server::default();
    for message in input.split(|&byte| byte == 0) {
        let _ = transfers.reply(message, MAX_PAYLOAD, |request| coordinator.answer(request));
        let _ = coordinator.answer(message);

        let _ = VERSION.decode::<Call>(message);
        let _ = transfer::read_reply(message);
        let _ = wire::from_json::<P>(message);
        let _ = wire::from_json::<Terms>(message);
        if let Ok(news) = wire::from_json::<News<P::Solution>>(message) {
            let _ = news.best.map(|best| problem.accepts(&best.solution));
            news.assignment.pieces.iter().for_each(|id| _ = id.piece());
        }
    }
}

/// Well-formed messages, for a fuzzer to start from.
pub const SAMPLE: &str = concat!(
    "\"join\"\0\"join\"\0",
    r#"{"status":{"worker":1,"steps":9,"seen":0,"better":null,"progress":{"activity":"searching","#,
    r#""proving":{"division":{"code":1,"fingerprint":2},"at_once":3,"proved":[128,257],"given_up":[130]}}}}"#,
    "\0",
    r#"{"version":2,"body":{"client":"a","request":1,"part":{"send":{"from":0,"of":9}}}}"#,
    "\n\"problem\"\0",
    r#"{"version":2,"body":{"client":"a","request":1,"part":{"fetch":{"from":64}}}}"#,
    "\0",
    r#"{"edition":1,"best":null,"interval":{"secs":0,"nanos":9},"assignment":{"pieces":[4294967295],"threads":1}}"#,
    "\0",
    r#"{"version":2,"body":{"open":{"search":"0123456789abcdef","kind":"sudoku"}}}"#,
    "\0",
    r#"{"version":1,"body":{"send":{"first":0,"messages":[{"body":"redraw","slots":{"start":0,"end":1}}]}}}"#,
);

#[test]
fn damaged_messages_cause_no_panic() {
    let mut chance = crate::random::Rng::new(1);
    let extremes = [
        "0",
        "1",
        "-1",
        "65535",
        "4294967295",
        "18446744073709551615",
    ];
    let digits: Vec<_> = SAMPLE.match_indices(|c: char| c.is_ascii_digit()).collect();
    for _ in 0..100 {
        let mut input = SAMPLE.as_bytes().to_vec();
        input[chance.below(SAMPLE.len())] = chance.below(128) as u8;
        let (at, _) = digits[chance.below(digits.len())];
        input.splice(at..=at, extremes[chance.below(extremes.len())].bytes());
        messages(&input);
    }
}
