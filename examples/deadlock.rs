//! Two processes that ask each other, and the report that a closed scope gives in place of a hang:
//! `cargo run --example deadlock`

use futures::StreamExt;
use klique::{Error, Goal, Receiver, Sender, Writer};

/// A question is nothing but the slot for its answer.
type Question = Writer<u32>;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    // Every end of every stream is made inside the scope and stays there, so if all its goals wait,
    // nothing can ever wake them.
    let price = klique::closed_scope(async {
        let (to_shop, shop_inbox) = klique::merger();
        let (to_supplier, supplier_inbox) = klique::stream();
        Goal::new()
            .name("shop")
            .spawn(undercut(shop_inbox, to_supplier));
        Goal::new()
            .name("supplier")
            .spawn(undercut(supplier_inbox, to_shop.input()));
        to_shop.input().ask(|answer| answer).await
    });

    match price.await.flatten() {
        Ok(price) => println!("the price is {price}"),
        Err(report) => println!("{report}"),
    }
}

/// Answers each question with a little less than the rival asks. While it waits for the rival, it
/// does not read its inbox, where the rival's own question now lies.
async fn undercut(mut inbox: Receiver<Question>, rival: Sender<Question>) -> Result<(), Error> {
    while let Some(answer) = inbox.next().await {
        answer.bind(rival.ask(|answer| answer).await? - 1);
    }
    Ok(())
}
