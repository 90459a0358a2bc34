//! The contest's Skeleton example: eleven words and a 9x9 board.
//!
//!     cargo run --example skeleton

use std::time::Duration;

use futures::StreamExt;
use klique::search::{Budget, Outcome};
use klique::skeleton::{self, Word};

const WORDS: [(&str, &str, u32); 11] = [
    ("fifth", "FIFTH", 5),
    ("gener", "GENERATION", 17),
    ("klic", "KLIC", 13),
    ("speed", "SPEED", 4),
    ("cont", "CONTEST", 9),
    ("prob", "PROBLEM", 4),
    ("solut", "SOLUTION", 15),
    ("yours", "YOURS", 3),
    ("winner", "WINNER", 21),
    ("or", "OR", 1),
    ("loser", "LOSER", 2),
];

#[tokio::main]
async fn main() -> Result<(), skeleton::Error> {
    let words = WORDS.map(|(id, spelling, points)| Word::new(id, spelling, points));

    // The search starts at once, on the pool's threads. Each layout beats the one before.
    let mut solutions = skeleton::solve(9, words, Budget::time(Duration::from_secs(1)))?;
    while let Some(layout) = solutions.next().await {
        println!(
            "{} points after {:.1?}",
            layout.score(),
            solutions.elapsed()
        );
    }

    // The stream ends on the deadline or on a proof, and the report says which.
    match solutions.finish().await.into_outcome() {
        Outcome::Optimal(best) => println!("\n{best}\n\n{} is the most there is.", best.score()),
        Outcome::BestSoFar(best) => println!("\n{best}\n\nTime ran out at {}.", best.score()),
        Outcome::Impossible | Outcome::NothingYet => println!("No layout."),
    }
    Ok(())
}
