//! An order service: an actor for each account, a pool of workers, and a database on its own thread.
//!
//! ```text
//! cargo run --example orders
//! ```
//!
//! A front end, such as an axum handler, keeps a clone of [`Service`] and calls `place`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use klique::{
    Address, Error, Goal, Group, Nodes, Receiver, Restart, Writer, address, supervise_with,
};
use tokio::time::timeout;

const SECOND: Duration = Duration::from_secs(1);
/// An account that has had no order for this long saves its total and stops.
const IDLE: Duration = Duration::from_secs(30);
const WORKERS: usize = 4;
const ATTEMPTS: usize = 3;

type AccountId = u32;

/// Its reply is what the account has spent so far.
struct Order {
    account: AccountId,
    items: u64,
    reply: Writer<u64>,
}

enum Query {
    Load(AccountId, Writer<u64>),
    Save(AccountId, u64, Writer<()>),
}

/// A number of items, and the slot for their price.
type Quote = (u64, Writer<u64>);

/// Stands in for a SQLite connection: it blocks, and is not `Send`.
#[derive(Clone, Default)]
struct Connection(Rc<RefCell<HashMap<AccountId, u64>>>);

async fn database(inbox: &mut Receiver<Query>, connection: &Connection) -> Result<(), Error> {
    while let Some(query) = inbox.recv().await? {
        std::thread::sleep(Duration::from_micros(50));
        let mut rows = connection.0.borrow_mut();
        match query {
            Query::Load(account, reply) => reply.bind(rows.get(&account).copied().unwrap_or(0)),
            Query::Save(account, total, reply) => {
                rows.insert(account, total);
                reply.bind(());
            }
        }
    }
    Ok(())
}

/// One of the pool. It has a bug, which costs only the quote that meets it.
async fn pricer(queue: &mut Receiver<Quote>) -> Result<(), Error> {
    while let Some((items, reply)) = queue.recv().await? {
        assert!(items > 0, "an order of nothing");
        reply.bind(items * if items < 10 { 5 } else { 4 });
    }
    Ok(())
}

/// What an account needs of the others.
#[derive(Clone)]
struct Backends {
    database: Address<Query>,
    pricers: Address<Quote>,
}

/// A quote changes nothing, so it is safe to ask again whatever went wrong.
async fn price(pricers: &Address<Quote>, items: u64) -> Result<u64, Error> {
    for _ in 1..ATTEMPTS {
        if let Ok(price) = pricers.ask_timeout(SECOND, |reply| (items, reply)).await {
            return Ok(price);
        }
    }
    pricers.ask_timeout(SECOND, |reply| (items, reply)).await
}

async fn account(
    id: AccountId,
    inbox: &mut Receiver<Order>,
    backends: &Backends,
) -> Result<(), Error> {
    let Backends { database, pricers } = backends;
    let mut total = database.ask(|reply| Query::Load(id, reply)).await?;
    loop {
        let Ok(order) = timeout(IDLE, inbox.recv()).await else {
            // An order may be arriving just now. Closing refuses later ones, and the loop serves the rest.
            inbox.close();
            continue;
        };
        let Some(Order { items, reply, .. }) = order? else {
            return Ok(());
        };
        match price(pricers, items).await {
            Ok(price) => {
                total += price;
                database.ask(|saved| Query::Save(id, total, saved)).await?;
                reply.bind(total);
            }
            Err(failure) => reply.fail(failure),
        }
    }
}

fn policy() -> Restart {
    Restart::at_most(10)
        .within(60 * SECOND)
        .backoff(SECOND / 100, SECOND)
}

/// Passes each order to its account's actor, and starts that if there is none.
async fn router(mut inbox: Receiver<Order>, backends: Backends, nodes: Nodes) -> Result<(), Error> {
    let mut accounts = HashMap::<AccountId, Address<Order>>::new();
    while let Some(mut order) = inbox.recv().await? {
        let (id, mut earlier) = (order.account, None);
        if let Some(actor) = accounts.get(&id) {
            let Err(refused) = actor.send(order).await else {
                continue;
            };
            (order, earlier) = (refused.0, Some(actor.ended()));
        }
        let ((actor, orders), backends) = (address(64), backends.clone());
        actor.send(order).await?;
        nodes.spawn(async move {
            // The actor that is stopping may have orders left, and this one must load its total.
            let _ended = futures::future::OptionFuture::from(earlier).await;
            supervise_with(orders, policy(), async |orders| {
                account(id, orders, &backends).await
            })
            .await
        });
        if accounts.len() == accounts.capacity() {
            accounts.retain(|_, actor| futures::FutureExt::now_or_never(actor.ended()).is_none());
        }
        accounts.insert(id, actor);
    }
    Ok(())
}

#[derive(Clone)]
struct Service {
    orders: Address<Order>,
    goals: Group,
}

impl Service {
    /// Only the router's inbox is an entrance. Each other one ends when those who send to it have, so
    /// a drain reaches the database last.
    fn start() -> Self {
        let (goals, nodes) = (Group::new(), Nodes::per_core());
        let goal = |name| Goal::new().name(name).group(&goals).nodes(&nodes);

        let (database_address, queries) = address(64);
        goal("database").spawn_thread(async || {
            let connection = Connection::default();
            supervise_with(queries, policy(), async |queries| {
                database(queries, &connection).await
            })
            .await
        });

        let (pricers, mut queue) = address(64);
        for _ in 0..WORKERS {
            goal("pricer").spawn(supervise_with(queue.fork(), policy(), pricer));
        }

        let (orders, inbox) = address(256);
        let backends = Backends {
            database: database_address,
            pricers,
        };
        goal("router").spawn(router(goals.entrance(inbox), backends, nodes.clone()));
        Self { orders, goals }
    }

    /// An order must not be placed twice, so it is sent again only if it was never read.
    async fn place(&self, account: AccountId, items: u64) -> Result<u64, Error> {
        let ask = || {
            self.orders.ask_timeout(5 * SECOND, |reply| Order {
                account,
                items,
                reply,
            })
        };
        for _ in 1..ATTEMPTS {
            match ask().await {
                Err(error) if error.is_unread() => {}
                answer => return answer,
            }
        }
        ask().await
    }
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    let service = Service::start();
    let customers = async {
        for (account, items) in [(1, 2), (2, 10), (1, 0), (1, 3)] {
            match service.place(account, items).await {
                Ok(total) => println!("account {account} orders {items}, and has spent {total}"),
                Err(error) => println!("account {account} orders {items}: {error}"),
            }
        }
    };
    tokio::select! {
        failure = service.goals.failed() => Err(failure),
        () = customers => service.goals.drain().await,
    }
}

#[cfg(test)]
#[path = "../tests/examples/orders.rs"]
mod tests;
