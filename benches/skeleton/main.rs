//! How promptly the Skeleton search starts and stops, what it costs its neighbours, and what
//! a second thread gains.
//!
//! `cargo bench --bench skeleton [-- FOLDER]`. A folder's 20x20 lists replace the generated ones.

mod lists;

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use klique::lights::{self, Event};
use klique::search::{Budget, Divisible, Report};
use klique::skeleton::{Layout, Problem};
use tokio_stream::StreamExt;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

const SECOND: Duration = Duration::from_secs(1);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Fallible {
    let contest = match std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"))
    {
        Some(folder) => lists::from_folder(Path::new(&folder))?,
        None => (1..=5)
            .map(|seed| lists::generated(20, 200, seed))
            .collect::<Fallible<_>>()?,
    };
    println!("20x20, {} lists, 1 s each", contest.len());
    promptness(&contest).await?;
    neighbour(&contest[0]).await?;
    threads(&contest).await?;

    // Peak memory only rises, so the larger boards come last.
    let large = (1..=3)
        .map(|seed| lists::generated(64, 2_000, seed))
        .collect::<Fallible<Vec<_>>>()?;
    println!("64x64, {} lists of 2,000 words, 1 s each", large.len());
    promptness(&large).await
}

/// The score of a search's result, which must pass the checker again.
fn verified_score(problem: &Problem, report: &Report<Layout>) -> Fallible<u64> {
    let layout = report
        .outcome()
        .best()
        .filter(|layout| problem.accepts(layout));
    Ok(layout
        .ok_or("the search ended without a legal layout")?
        .score())
}

async fn promptness(problems: &[Problem]) -> Fallible {
    let (mut first, mut late) = (Duration::ZERO, Duration::ZERO);
    for problem in problems {
        let started = Instant::now();
        let mut solutions = problem.solve(Budget::time(SECOND));
        solutions.next().await;
        first = first.max(started.elapsed());
        while solutions.next().await.is_some() {}
        late = late.max(started.elapsed().saturating_sub(SECOND));
        verified_score(problem, &solutions.finish().await)?;
    }
    println!("  first solution, at worst after   {first:.2?}");
    println!("  end of the stream, at worst late {late:.2?}");
    match peak_memory_kib() {
        Some(kib) => println!(
            "  peak memory of the process       {} MB",
            kib * 1024 / 1_000_000
        ),
        None => println!("  peak memory is measured on Linux only"),
    }
    Ok(())
}

fn peak_memory_kib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.split_whitespace().next()?.parse().ok()
}

/// Clicks in a Lights Out game on this runtime while the search has every core.
async fn neighbour(problem: &Problem) -> Fallible {
    let (events, inbox) = klique::stream();
    klique::spawn(lights::game(inbox));
    let solutions = problem.solve(Budget::time(2 * SECOND));
    let mut waits = Vec::new();
    while solutions.elapsed() < 2 * SECOND {
        tokio::time::sleep(Duration::from_millis(1)).await;
        let asked = Instant::now();
        events.ask(|out| Event::click(2, 2, out)).await??;
        waits.push(asked.elapsed());
    }
    verified_score(problem, &solutions.finish().await)?;
    waits.sort();
    println!(
        "  lo:game's reply, 99th percentile {:.2?}",
        waits[waits.len() * 99 / 100]
    );
    Ok(())
}

async fn threads(problems: &[Problem]) -> Fallible {
    let (mut steps, mut scores) = (0.0, 0.0);
    for problem in problems {
        let one = problem
            .solve(Budget::time(SECOND).threads(1))
            .finish()
            .await;
        let two = problem
            .solve(Budget::time(SECOND).threads(2))
            .finish()
            .await;
        steps += two.steps() as f64 / one.steps() as f64;
        scores += verified_score(problem, &two)? as f64 / verified_score(problem, &one)? as f64;
    }
    let count = problems.len() as f64;
    println!(
        "  two threads against one          {:.2}x the steps, {:.3}x the score",
        steps / count,
        scores / count
    );
    Ok(())
}
