use futures::StreamExt;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_process_answers() {
    let (tx, mut rx) = klique::stream::<(u32, klique::Writer<u32>)>();
    klique::spawn(async move {
        while let Some((n, out)) = rx.next().await {
            out.bind(n + 1);
        }
    });
    assert_eq!(tx.ask(|out| (1, out)).await.unwrap(), 2);
    let sum = klique::spawn(async move {
        let replies: Vec<_> = (0..5000).map(|n| tx.ask(|out| (n, out))).collect();
        let mut sum = 0;
        for reply in replies {
            sum += reply.await.unwrap();
        }
        sum
    });
    assert_eq!(sum.await.unwrap(), 5000 * 5001 / 2);
}
