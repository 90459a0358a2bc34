//! The prime sieve, with a process for each prime: `cargo run --example sieve -- 100`

use futures::StreamExt;
use klique::{Error, Receiver, Sender};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let limit = match std::env::args().nth(1) {
        Some(text) => text
            .parse()
            .map_err(|why| format!("`{text}` is no limit: {why}"))?,
        None => 100,
    };
    println!("{:?}", klique::spawn(sift(limit)).await?);
    Ok(())
}

/// Whatever gets through all the filters so far is a prime, and adds a filter of its own.
async fn sift(limit: u32) -> Vec<u32> {
    let (numbers, mut candidates) = klique::stream();
    klique::spawn(futures::stream::iter(2..=limit).map(Ok).forward(numbers));

    let mut primes = Vec::new();
    while let Some(prime) = candidates.next().await {
        primes.push(prime);
        let (output, survivors) = klique::stream();
        klique::spawn(drop_multiples(prime, candidates, output));
        candidates = survivors;
    }
    primes
}

/// When the input ends this returns, which drops `output` and so ends the next filter's input.
async fn drop_multiples(
    prime: u32,
    mut input: Receiver<u32>,
    output: Sender<u32>,
) -> Result<(), Error> {
    while let Some(number) = input.next().await {
        if number % prime != 0 {
            output.send(number)?;
        }
    }
    Ok(())
}
