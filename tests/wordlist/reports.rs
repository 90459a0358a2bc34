//! What a front end gets beside the entries: warnings, advice, columns and text to edit.

use klique::wordlist::{Column, FileColumn, Options, Setting, WordList};

use crate::{
    assert_read, assert_refused, assert_warned, read, read_with, summary, try_read, warnings,
};

/// A different word for each number.
fn word(number: usize) -> String {
    let letter = |digit: u8| char::from(digit - b'0' + b'k');
    number
        .to_string()
        .bytes()
        .map(letter)
        .chain("ing".chars())
        .collect()
}

#[test]
fn warnings_of_one_kind_are_counted() {
    let text: String = (0..100)
        .map(|n| format!("{} (verb) - To do it {n} times\n", word(n)))
        .collect();
    let list = read(text);
    assert_eq!(list.entries().len(), 100);
    assert_eq!(
        warnings(&list),
        "line 1: read \"king (verb)\" as KING, without its notes and other forms; to keep them, put “ and ” round it (and 99 more like it, on lines 2-100)\n"
    );
}

#[test]
fn a_reading_that_is_mostly_faults_is_refused() {
    let rows: String = (0..9).map(|n| format!(",Clue number {n}\n")).collect();
    assert_refused(&[(
        &format!("word,clue\noak,A tree\n{rows}"),
        "line 3: 9 of 10 rows would have no answer",
    )]);
}

#[test]
fn advice_names_a_setting_and_following_it_gives_the_runner_up() {
    let text = "dog,perro\ncat,gato";
    let list = read(text);
    let (warning, advice) = (&list.warnings()[0], &list.warnings()[0].advice()[0]);
    assert_eq!(
        (advice.setting(), advice.value()),
        (Setting::Columns, Some("clue,word"))
    );
    assert_eq!(
        warning.to_string(),
        warning.message() + "; if it does, set columns to clue,word"
    );
    let columns = advice
        .value()
        .unwrap()
        .split(',')
        .map(|role| role.parse().ok());
    let turned = read_with(text, |options| options.columns = columns.collect());
    assert_eq!(
        (&*summary(&turned), turned.warnings()),
        ("PERRO=dog | GATO=cat", &[][..])
    );
}

#[test]
fn close_calls_are_told() {
    assert_warned(&[
        (
            "Fruit: apple, pear\nNuts: pecan, hazel",
            "FRUIT=apple, pear | NUTS=pecan, hazel",
            "--format words",
        ),
        ("Fruit: apple, pear", "APPLE | PEAR", "heading"),
        (
            "Animals\nCat\nDog\nCow",
            "ANIMALS | CAT | DOG | COW",
            "--skip 1",
        ),
        (
            "Reptiles\nAdder\nGecko\nTurtle",
            "REPTILES | ADDER | GECKO | TURTLE",
            "--skip 1",
        ),
        (
            "Fruit\nApple\nPear\n\nVegetables\nLeek\nKale",
            "APPLE | PEAR | LEEK | KALE",
            "line 5",
        ),
        (
            "Animal,Sound\nCat,Meow\nDog,Woof",
            "ANIMAL=Sound | CAT=Meow | DOG=Woof",
            "--header yes",
        ),
        (
            "big, large\tNot small\nwet\tNot dry",
            "BIG=Not small | WET=Not dry",
            "other forms",
        ),
        (
            "damp - a little wet\nThe towel is still damp.\narid - very dry\nNothing grows in such a place.",
            "DAMP=a little wet | ARID=very dry",
            "example",
        ),
    ]);
    let grouped = read_with("Fruit: apple, pear\nNuts: pecan, hazel", |options| {
        options.format = "words".parse().ok()
    });
    assert_eq!(summary(&grouped), "APPLE | PEAR | PECAN | HAZEL");
}

#[test]
fn pasted_cells_and_odd_separators() {
    assert_read(&[
        (
            "sea urchin---it is spiny\nkelp---a brown weed",
            "SEAURCHIN=it is spiny | KELP=a brown weed",
        ),
        (
            "sea urchin\t\"It is\nspiny\"\nkelp\tA brown weed",
            "SEAURCHIN=It is spiny | KELP=A brown weed",
        ),
        ("; shore life\nkelp\n; and\nlimpet", "KELP | LIMPET"),
    ]);
    assert_warned(&[(
        "Sea Urchin\tIt is spiny\nKelp\t\nRock Pool\tLeft by the tide\nCrab\t",
        "SEAURCHIN=It is spiny | KELP | ROCKPOOL=Left by the tide | CRAB",
        "no clue",
    )]);
}

#[test]
fn numbers_may_be_answers_or_clues() {
    let sums = read_with("12 x 12,144\n13 x 13,169\n14 + 1,15", |options| {
        options.columns = Some(vec![Column::Clue, Column::Word])
    });
    assert_eq!(summary(&sums), "144=12 x 12 | 169=13 x 13 | 15=14 + 1");
    let for_all = |text| warnings(&read_with(text, |options| options.points_unused = true));
    assert!(for_all("uno\t1\ndos\t2").contains("--columns word,clue"));
    assert_eq!(
        for_all("TIN 4\nLEAD 2") + &for_all("word,points\ntin,4\nlead,2"),
        ""
    );
    assert_eq!(warnings(&read("uno\t1\ndos\t2")), "");
}

#[test]
fn the_columns_of_a_table_are_shown_even_if_it_is_refused() {
    let shown = |columns: &[FileColumn]| -> Vec<String> {
        let show = |column: &FileColumn| {
            format!(
                "{:?} {} {}",
                column.heading(),
                column.role(),
                column.samples().join("/")
            )
        };
        columns.iter().map(show).collect()
    };
    let text = "No,Clue,Answer\n1,Green, sour,lime\n2,Soft,fig\n3,,nut\n4,Red,plum";
    let expected = [
        "Some(\"No\") skip 1/2/3",
        "Some(\"Clue\") clue Green, sour/Soft/Red",
        "Some(\"Answer\") word lime/fig/nut",
    ];
    assert_eq!(shown(read(text).columns()), expected);
    let error = try_read("lime,7\nfig,0", |_| {}).unwrap_err();
    assert_eq!(
        shown(error.columns()),
        ["None word lime/fig", "None points 7/0"]
    );
    assert_eq!(read("lime\nfig").columns(), []);
}

#[test]
fn a_list_as_text_reads_back_the_same() {
    let spellings = [
        "oak",
        "answer",
        "Across",
        "Total",
        "Week 7",
        "small, little",
        "#1 fan",
        "1. first",
        "- dash",
        "C++",
        "Trees:",
        "12",
        "ice cream",
        "[x] y",
        "é",
        "a \"b\" c",
        "; semi",
        "// slash",
        "x|y",
        "o",
        "1 up",
        "2 down",
    ];
    let clues = [
        "",
        "",
        "clue",
        "\"To be\" or not",
        "7",
        "a<br>b",
        "**bold**",
        "One, two",
        "\"",
        "word: |",
    ];
    let titles = ["Trees", "# 1", "[draft]", "word clue", "---", "{x}"];
    let facts = |list: &WordList| {
        let entries = list.entries().iter();
        let entries = entries.map(|entry| {
            format!(
                "{} {} {:?} {}",
                entry.word(),
                entry.spelling(),
                entry.clue(),
                entry.points()
            )
        });
        (list.reading().title.clone(), entries.collect::<Vec<_>>())
    };
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let most_points = rng.u32(1..4);
        let entries: Vec<_> = (0..rng.usize(1..7))
            .map(|_| {
                let word = format!("“{}”", rng.choice(spellings).unwrap());
                serde_json::json!({"word": word, "clue": rng.choice(clues), "points": rng.u32(1..=most_points)})
            })
            .collect();
        let file = serde_json::json!({"title": rng.choice(titles).filter(|_| rng.bool()), "words": entries});
        let list = read(file.to_string());
        let text = list.to_text();
        let again = klique::wordlist::read(text.as_bytes(), &Options::default());
        assert_eq!(again.as_ref().map(facts), Ok(facts(&list)), "\n{text}");
    }
}
