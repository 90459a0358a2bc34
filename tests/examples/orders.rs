//! The tests of `examples/orders.rs`, which includes this file.

use futures::future::join_all;
use klique::{ErrorKind, Explorer, Nodes};

use super::{IDLE, Order, Service};

#[test]
fn no_order_is_lost_or_doubled_as_accounts_stop_and_start() {
    Explorer::new().runs(100).run(|| async {
        let (service, nodes) = (Service::start(), Nodes::per_core());
        let customer = |account| {
            let service = service.clone();
            nodes.spawn(async move {
                for _ in 0..3 {
                    service.place(account, 1).await.unwrap();
                    // The next order comes just as the account's actor decides to stop.
                    tokio::time::sleep(IDLE).await;
                }
            })
        };
        assert!(
            join_all([1, 1, 2].map(customer))
                .await
                .iter()
                .all(Result::is_ok)
        );
        assert_eq!(service.place(1, 10).await.unwrap(), 6 * 5 + 40);
        assert_eq!(service.place(2, 10).await.unwrap(), 3 * 5 + 40);
        service.goals.drain().await.unwrap();
    });
}

#[test]
fn a_workers_panic_costs_one_order_and_a_drain_serves_the_rest() {
    Explorer::new().runs(10).run(|| async {
        let service = Service::start();
        let order = |items| {
            service.orders.request(move |reply| Order {
                account: 1,
                items,
                reply,
            })
        };
        let (bad, good) = (order(0).await.unwrap(), order(2).await.unwrap());
        service.goals.drain().await.unwrap();
        assert_eq!(bad.await.unwrap_err().kind(), ErrorKind::Panicked);
        assert_eq!(good.await.unwrap(), 10);
        assert!(service.place(1, 1).await.unwrap_err().is_unread());
    });
}
