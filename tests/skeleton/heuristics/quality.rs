//! The search finds what there is to find, the same way each time.

use klique::search::{Budget, Outcome, Piece};
use tokio_stream::StreamExt;

use super::{ENGLISH, best, problem, random_words, run, word};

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
        patient.score() * 100 > quick.score() * 103,
        "{} and {}",
        quick.score(),
        patient.score()
    );
}

#[tokio::test]
async fn with_no_deadline_it_goes_on_improving() {
    let problem = problem(20, 20, random_words(3, 200, 2..=10, ENGLISH));
    let target = best(&problem, 10_000).await.score();
    let mut solutions = problem.solve(Budget::unlimited());
    assert!(solutions.any(|layout| layout.score() > target).await);
}

#[tokio::test]
async fn a_valuable_word_is_reached_through_a_chain_of_cheap_ones() {
    let chain = [
        ("E12", 1),
        ("234", 1),
        ("456", 1),
        ("678", 1),
        ("8!?#", 200),
    ];
    let words = random_words(14, 200, 4..=10, ENGLISH).into_iter();
    let problem = problem(
        15,
        15,
        words.chain(chain.map(|(text, points)| word(text, points))),
    );
    let layout = best(&problem, 60_000).await;
    assert!(
        layout
            .places()
            .iter()
            .any(|place| place.word().id() == "8!?#"),
        "{layout}"
    );
}

#[tokio::test]
async fn no_layout_is_worse_than_the_best_word_alone() {
    let by_length = |old: &klique::skeleton::Word| word(old.spelling(), old.len() as u32);
    let words: Vec<_> = random_words(15, 3_000, 2..=40, ENGLISH)
        .iter()
        .map(by_length)
        .collect();
    assert_eq!(best(&problem(1, 64, words), 20_000).await.score(), 40);
}

#[tokio::test]
async fn a_grid_with_every_letter_crossed_is_rebuilt() {
    let pattern = [
        "....#.....#....",
        "....#.....#....",
        "..........#....",
        "###....#.......",
        "......#....####",
        ".....#.........",
        "....#....#.....",
        "...#.......#...",
        ".....#....#....",
        ".........#.....",
        "####....#......",
        ".......#....###",
        "....#..........",
        "....#.....#....",
        "....#.....#....",
    ];
    let mut rng = fastrand::Rng::with_seed(16);
    let mut letter = |cell| {
        if cell == '#' {
            cell
        } else {
            char::from(rng.choice(ENGLISH.bytes()).unwrap())
        }
    };
    let rows = pattern.map(|row| row.chars().map(&mut letter).collect::<String>());
    let columns: Vec<String> = (0..15)
        .map(|col| rows.iter().map(|row| &row[col..=col]).collect())
        .collect();
    let runs = rows.iter().chain(&columns).flat_map(|line| line.split('#'));
    let words: Vec<_> = runs
        .filter(|run| run.len() > 1)
        .map(|run| word(run, 1))
        .collect();
    assert_eq!(
        best(&problem(15, 15, words.clone()), 500_000)
            .await
            .places()
            .len(),
        words.len()
    );
}

#[tokio::test]
async fn the_words_of_most_tight_layouts_go_back_on_their_board_required_or_not() {
    let mut missed = Vec::new();
    for seed in 0..6 {
        let words = random_words(seed, 50, 3..=8, ENGLISH);
        let planted = best(&problem(9, 12, words), 2_000).await;
        let words = || planted.places().iter().map(|place| place.word());
        let optional = problem(9, 12, words().cloned());
        let required = words()
            .try_fold(optional.clone(), |problem, word| problem.require(word.id()))
            .unwrap();
        for problem in [optional, required] {
            let report = run(problem.island(), 400_000).await;
            if report.outcome().best().map(|found| found.score()) != Some(planted.score()) {
                missed.push(seed);
            }
        }
    }
    // Some need more steps.
    assert!(missed.len() <= 3, "missed with seeds {missed:?}");
}
