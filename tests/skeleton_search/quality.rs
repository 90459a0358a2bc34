//! The search finds what there is to find, the same way each time.

use klique::search::{Budget, Divisible, Outcome, Piece};
use tokio_stream::StreamExt;

use crate::{ENGLISH, best, problem, random_words, run, word};

#[tokio::test]
async fn it_reaches_the_optima_that_the_exact_search_proves() {
    for seed in 0..30 {
        let (letters, side) = [("AB", 4), ("ABC", 4), (ENGLISH, 6)][seed as usize % 3];
        let problem = problem(
            side,
            side - seed as usize % 2,
            random_words(seed, 9, 1..=side, letters),
        );
        let proof = run(problem.piece(Piece::WHOLE), u64::MAX).await;
        let Outcome::Optimal(optimum) = proof.outcome() else {
            panic!("seed {seed}: no proof");
        };
        assert_eq!(
            best(&problem, 20_000).await.score(),
            optimum.score(),
            "seed {seed}"
        );
    }
}

#[tokio::test]
async fn it_fills_a_whole_word_square() {
    let rows = ["ABCDE", "FGHIJ", "KLMNO", "PQRST", "UVWXY"];
    let column = |col: usize| rows.map(|row| &row[col..=col]).concat();
    let words = (0..5).flat_map(|line| [word(rows[line], 1), word(&column(line), 1)]);
    assert_eq!(best(&problem(5, 5, words), 50_000).await.score(), 10);
}

#[tokio::test]
async fn more_steps_give_a_better_layout() {
    let problem = problem(20, 20, random_words(1, 200, 2..=10, ENGLISH));
    let (quick, patient) = (best(&problem, 1_000).await, best(&problem, 100_000).await);
    assert!(
        patient.score() * 100 > quick.score() * 105,
        "{} and {}",
        quick.score(),
        patient.score()
    );
}

#[tokio::test]
async fn every_instruction_set_finds_the_same_layout() {
    let problem = problem(17, 23, random_words(2, 300, 1..=18, ENGLISH));
    let expected = best(&problem, 20_000).await;
    for (name, task) in problem.island_for_each_instruction_set() {
        let report = run(task, 20_000).await;
        assert_eq!(
            report.outcome().best().unwrap().places(),
            expected.places(),
            "{name}"
        );
    }
}

#[tokio::test]
async fn with_no_deadline_it_goes_on_improving() {
    let problem = problem(20, 20, random_words(3, 200, 2..=10, ENGLISH));
    let target = best(&problem, 10_000).await.score();
    let mut solutions = problem.solve(Budget::unlimited());
    assert!(solutions.any(|layout| layout.score() > target).await);
}
