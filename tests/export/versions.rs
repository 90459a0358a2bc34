//! `klique skeleton make --versions`.

use std::collections::{BTreeMap, BTreeSet};

use super::folder::{Folder, SKY, Spot};

/// Which letter of which word meets which. A shift or a mirror changes none of them.
fn crossings(words: &BTreeMap<String, Spot>) -> BTreeSet<Vec<(&str, isize)>> {
    let mut cells: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (word, &(row, col, is_down)) in words {
        for step in 0..word.len() as isize {
            let cell = if is_down {
                (row + step, col)
            } else {
                (row, col + step)
            };
            cells.entry(cell).or_default().push((&**word, step));
        }
    }
    cells.into_values().filter(|it| it.len() == 2).collect()
}

#[test]
fn each_version_has_every_word_in_a_grid_of_its_own_and_keeps_its_mark() {
    let folder = Folder::with_list(SKY);
    let run = folder.make("list.txt --versions 4 -o sky.ipuz sky.pdf");
    assert_eq!((run.status, &*run.stderr, folder.file_count()), (0, "", 6));
    let grids = [1, 2, 3, 4].map(|number| folder.words_in(&format!("sky-{number}.ipuz")));
    for (index, grid) in grids.iter().enumerate() {
        assert_eq!(grid.len(), 10);
        for earlier in grids[..index].iter().map(crossings) {
            assert!(earlier.intersection(&crossings(grid)).count() * 2 < earlier.len());
        }
    }
    let key = folder.make("sky-3.ipuz --sheets key").stdout;
    assert!(key.starts_with("Crossword (Version 3)\n"), "{key}");

    folder.make("sky-3.ipuz --versions 2 -o more.ipuz");
    assert_eq!(folder.words_in("more-1.ipuz"), grids[2]);
    assert!(
        folder
            .make("more-2.ipuz")
            .stdout
            .starts_with("Crossword (Version 2)\n")
    );
}

#[test]
fn words_that_have_too_few_grids_give_those_and_say_so() {
    // They can cross at the O or at the N, and a mirror image does not count.
    let folder = Folder::with_list("on,Not off\nnod,Agree\n");
    let run = folder.make("list.txt --versions 3 -o a.ipuz");
    assert_eq!((run.status, folder.file_count()), (1, 3));
    assert!(
        run.stderr
            .contains("Only 2 of 3 versions: these words have no other grid")
    );
}
