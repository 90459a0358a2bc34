//! The process.

use futures::StreamExt;
use klique::skeleton::{self, Brief, Request};

use super::*;

#[tokio::test]
async fn an_endless_search_holds_up_no_later_request() {
    let (requests, inbox) = klique::stream();
    let solver = klique::spawn(skeleton::solver(inbox));
    let list = random_words(&mut fastrand::Rng::with_seed(10), 200, 3..=9, ENGLISH);
    let large = Problem::new(size("20"), list).unwrap();

    let endless = requests.ask(|out| Request::solve(large, Budget::unlimited(), out));
    let contest = requests.ask(|out| Request::solve(problem("9", CONTEST_WORDS), ample(), out));
    let brief = Brief::new(words("CAT COW TEN WIN")).unwrap();
    let ring = requests.ask(|out| Request::make(brief, ample(), out));
    drop(requests);
    solver.await.unwrap();

    assert_eq!(
        proved_score(&contest.await.unwrap().finish().await),
        Some(73)
    );
    let ring = ring.await.unwrap().finish().await;
    assert_eq!(ring.outcome().best().unwrap().layout().crossings(), 4);
    let mut endless = endless.await.unwrap();
    assert!(endless.next().await.is_some());
    endless.stop();
    assert!(matches!(
        endless.finish().await.outcome(),
        Outcome::BestSoFar(_)
    ));
}

#[tokio::test]
async fn any_stream_will_do_as_the_inbox() {
    let (writers, replies): (Vec<_>, Vec<_>) = (0..2).map(|_| klique::var()).unzip();
    let lists = ["CAT:2 TAB:3", "MOON:5"].into_iter().zip(writers);
    let requests = lists.map(|(list, out)| Request::solve(problem("5", list), ample(), out));
    skeleton::solver(futures::stream::iter(requests)).await;
    for reply in replies {
        assert_eq!(proved_score(&reply.await.unwrap().finish().await), Some(5));
    }
}
