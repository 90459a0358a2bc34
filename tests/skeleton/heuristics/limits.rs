//! Boards and lists at the edges of what is allowed.

use super::{ENGLISH, best, problem, random_words, word};

#[tokio::test]
async fn the_largest_board_is_filled_to_its_last_row_and_column() {
    let layout = best(
        &problem(64, 64, random_words(7, 5_000, 2..=12, ENGLISH)),
        20_000,
    )
    .await;
    let grid = layout.grid();
    assert!(grid.iter().flatten().flatten().count() > 64 * 64 / 2);
    assert!(grid[63].iter().any(Option::is_some) && grid.iter().any(|row| row[63].is_some()));
}

#[tokio::test]
async fn words_as_long_as_the_largest_board_cross() {
    let layout = best(
        &problem(64, 64, random_words(8, 40, 60..=64, ENGLISH)),
        5_000,
    )
    .await;
    assert!(layout.places().len() > 20, "{}", layout.places().len());
}

#[tokio::test]
async fn narrow_boards_work_both_ways_up() {
    let words = random_words(9, 200, 2..=9, ENGLISH);
    let most = words
        .iter()
        .map(|word| u64::from(word.points()))
        .max()
        .unwrap();
    assert_eq!(
        best(&problem(1, 64, words.clone()), 2_000).await.score(),
        most
    );
    assert_eq!(
        best(&problem(64, 1, words.clone()), 2_000).await.score(),
        most
    );
    assert!(
        best(&problem(3, 64, words.clone()), 10_000)
            .await
            .places()
            .len()
            > 20
    );
    assert!(best(&problem(64, 3, words), 10_000).await.places().len() > 20);
}

#[tokio::test]
async fn an_alphabet_may_have_thousands_of_letters() {
    let letters: String = ('\u{4e00}'..).take(3_000).collect();
    let layout = best(
        &problem(20, 20, random_words(10, 4_000, 2..=4, &letters)),
        10_000,
    )
    .await;
    assert!(layout.places().len() > 70, "{}", layout.places().len());
}

#[tokio::test]
async fn one_letter_words_sit_on_uncrossed_letters() {
    let words = ["CAT", "C", "A", "T"].map(|spelling| word(spelling, 1));
    assert_eq!(best(&problem(3, 3, words), 1_000).await.score(), 4);
}

#[tokio::test]
async fn words_without_points_link_the_others() {
    let words = [word("AXX", u32::MAX), word("AZB", 0), word("BYY", u32::MAX)];
    assert_eq!(
        best(&problem(3, 3, words), 5_000).await.score(),
        2 * u64::from(u32::MAX)
    );
}

#[tokio::test]
async fn one_huge_word_does_not_blind_the_search_to_the_small_ones() {
    let words = random_words(11, 100, 3..=8, ENGLISH);
    let plain = best(&problem(15, 15, words.clone()), 20_000).await.score();
    let words = words.into_iter().chain([word("TREASON", u32::MAX)]);
    let small = best(&problem(15, 15, words), 20_000).await.score() - u64::from(u32::MAX);
    assert!(small * 10 > plain * 9, "{small} of {plain}");
}

#[tokio::test]
async fn a_glut_of_two_letter_words_does_not_seal_the_layout_in() {
    let words = random_words(12, 5_000, 2..=12, ENGLISH);
    let layout = best(&problem(20, 20, words), 5_000).await;
    let filled = layout.grid().iter().flatten().flatten().count();
    assert!(filled > 20 * 20 / 2, "{filled}");
}
