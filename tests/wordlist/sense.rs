//! The check for sense: what a reading must not do, and what it must account for.

use klique::wordlist::{Advice, Options, Setting};

use crate::{assert_read, assert_refused, assert_warned, read, summary, try_read};

const IDIOMS: [(&str, &str); 4] = [
    ("once in a blue moon", "very rarely"),
    ("let the cat out of the bag", "tell a secret, by mistake"),
    ("a piece of cake", "something easy/simple"),
    ("don't count your chickens", "wait and see"),
];
const WORDS: [(&str, &str); 4] = [
    ("brave", "valiente"),
    ("shy", "tímido"),
    ("kind", "amable"),
    ("lazy", "perezoso"),
];

#[test]
fn any_run_of_punctuation_may_separate() {
    let runs = "//// /// // ;;; || ## ** ++ %% @@ $$ ~~ ::: === <> <=> |-| -:- \\\\ >> # @ $ ^ •";
    for (run, entries) in runs
        .split(' ')
        .flat_map(|run| [(run, IDIOMS), (run, WORDS)])
    {
        for space in ["", " "] {
            let line = |(answer, clue)| format!("{answer}{space}{run}{space}{clue}\n");
            let text = entries.map(line).concat();
            let list = try_read(&text, |_| {}).unwrap_or_else(|error| panic!("{error}\n{text}"));
            let found = list
                .entries()
                .iter()
                .map(|it| (it.spelling(), it.clue().unwrap_or("")));
            assert_eq!(Vec::from_iter(found), entries, "{text}");
        }
    }
}

#[test]
fn a_run_may_vary_in_length_or_lose_its_spaces() {
    assert_read(&[
        (
            "hit the books/////study very hard\ncall it a day////stop your work\non thin ice///in some danger",
            "HITTHEBOOKS=study very hard | CALLITADAY=stop your work | ONTHINICE=in some danger",
        ),
        (
            "Better late than never.;;;Do come, even now.\nHaste makes waste.;;;Take your time.",
            "BETTERLATETHANNEVER=Do come, even now. | HASTEMAKESWASTE=Take your time.",
        ),
    ]);
    assert_warned(&[(
        "oak - a big tree\nelm-a tall tree\nyew - a dark tree",
        "OAK=a big tree | ELM=a tall tree | YEW=a dark tree",
        "line 2",
    )]);
}

fn follow(advice: &Advice, options: &mut Options) {
    let value = advice.value().expect("the advice has a value");
    match advice.setting() {
        Setting::Separator => options.separator = Some(value.into()),
        Setting::Format => options.format = value.parse().ok(),
        _ => options.columns = value.split(',').map(|role| role.parse().ok()).collect(),
    }
}

#[test]
fn a_refusal_names_the_settings_that_read_the_list() {
    let text = "dog-perro\ncat-gato\ncow-vaca\nhen-gallina\nfox-zorro";
    let error = try_read(text, |_| {}).unwrap_err();
    assert!(
        error
            .message()
            .starts_with("line 1: 5 of 5 rows would keep \"-\" inside the answer")
    );
    let first = |advice| summary(&try_read(text, |it| follow(advice, it)).unwrap())[..9].to_owned();
    assert_eq!(
        Vec::from_iter(error.advice().iter().map(first)),
        ["DOG=perro", "DOGPERRO "]
    );

    let text = "word,clue\nrun,Move fast\nrun,Manage\nrun,A score\nset,Put down\nset,A group";
    let error = try_read(text, |_| {}).unwrap_err();
    assert!(
        error
            .message()
            .contains("3 of 5 rows would be merged as repeats")
    );
    let insisted = try_read(text, |options| follow(&error.advice()[1], options));
    assert_eq!(summary(&insisted.unwrap()), "RUN=Move fast | SET=Put down");
}

#[test]
fn every_parser_is_checked() {
    let repeats = "would be merged as repeats";
    assert_refused(&[
        (
            r#"{"be": "To exist", "be (v.)": "To last", "be, is": "To stay", "be [biː]": "To equal"}"#,
            repeats,
        ),
        ("#separator:tab\nbe\tis\nbe\twas\nbe\tbeen\nbe\tam", repeats),
        (
            "| Q | A |\n|-|-|\n| What is a cell made of? | It is made of water and protein |\n\
            | Where are the genes kept? | They are kept in the middle of it |",
            "would have a sentence as answer",
        ),
    ]);
}

#[test]
fn a_reading_that_garbles_loses_to_one_that_does_not() {
    assert_warned(&[
        (
            "mesa:table;desk\nsilla:chair;seat\ncama:bed\ntecho:roof;ceiling",
            "MESA=table;desk | SILLA=chair;seat | CAMA=bed | TECHO=roof;ceiling",
            "",
        ),
        (
            "Hund:chien;Katze:chat;Pferd:cheval",
            "HUND=chien | KATZE=chat | PFERD=cheval",
            "",
        ),
        (
            "pet,dog,It barks\npet,cat,It purrs\nfarm,cow,It moos\nfarm,hen,It clucks",
            "DOG=It barks | CAT=It purrs | COW=It moos | HEN=It clucks",
            "left out column 1",
        ),
    ]);
    assert_read(&[(
        "abandon vt.丢弃；放弃\nability n.能力；本领",
        "ABANDON=vt.丢弃；放弃 | ABILITY=n.能力；本领",
    )]);
    assert_read(&[(
        "Cache\n    A store of results.\nCommit\n    A saved change, which may be\n    very large.\nDiff\n    What has changed.",
        "CACHE=A store of results. | COMMIT=A saved change, which may be very large. | DIFF=What has changed.",
    )]);
}

#[test]
fn an_answer_is_one_form_without_notes() {
    for (typed, word) in [
        ("Sofa / Couch", "SOFA"),
        ("SOFA / COUCH", "SOFA"),
        ("LIFT/ELEVATOR", "LIFT"),
        ("TV/TELEVISION", "TV"),
        ("sofa bed/futon", "SOFABED"),
        ("Big, Large", "BIG"),
        ("flat; apartment", "FLAT"),
        ("der Hund, -e", "DERHUND"),
        ("el/la estudiante", "ELESTUDIANTE"),
        ("prêter [qch] (à [qqn])", "PRÊTER"),
        ("(to) run {fast}", "RUN"),
        ("look (sth) up", "LOOKUP"),
        ("swift adj.", "SWIFT"),
        ("日本[にほん]", "日本"),
        ("AC/DC", "ACDC"),
    ] {
        let clued = format!("oak\tA big tree\n{typed}\tIt means something\nelm\tA tall tree");
        let bare = format!("oak\nash\n{typed}\nelm\nyew");
        assert_warned(&[
            (
                &clued,
                &format!("OAK=A big tree | {word}=It means something | ELM=A tall tree"),
                "line 2",
            ),
            (&bare, &format!("OAK | ASH | {word} | ELM | YEW"), "line 3"),
        ]);
    }
}

#[test]
fn a_row_that_is_broken_over_two_lines_is_named_as_such() {
    let broken = |line: u32| format!("if it continues line {line}, put quotes round the field");
    for separator in [",", ";", "\t"] {
        for (text, line) in [
            (
                "word,clue,points\nlime,Green and\nsour,7\nfig,Soft,2\nplum,Red,3",
                2,
            ),
            (
                "word,clue,points\nlime,Green,7\nfig,Soft\n,2\nplum,Red,3",
                3,
            ),
            (
                "word,clue,points\nlime,Green,7\nfig,Soft,\nfull of seeds,2\nplum,Red,3",
                3,
            ),
            (
                "lime,Green,7\nfig,A soft fruit\nthat is sweet,2\nplum,Red,3\npear,Long,9",
                2,
            ),
            (
                "id,word,clue,points\n1,lime,Green,7\n2,fig\n,A soft fruit,2\n3,plum,Red,3",
                3,
            ),
        ] {
            assert_refused(&[(&text.replace(',', separator), &broken(line))]);
        }
    }
    let joined = "LIME=Green | FIG=A soft fruit that is sweet, and dry | PLUM=Red";
    assert_warned(&[(
        "word,clue\nlime,Green\nfig,A soft fruit\nthat is sweet, and dry\nplum,Red",
        joined,
        "line 4: read \"that is sweet, and dry\" as the end of the line above",
    )]);
}

#[test]
fn text_that_is_in_no_entry_is_accounted_for() {
    let list = read(
        "Week 2\n# from the book\noak: A big tree\n\n[Shrubs]\nbox: It is clipped\nyew: It is dark",
    );
    assert_eq!(
        (&list.reading().unused_lines[..], list.warnings()),
        (&[2, 5][..], &[][..])
    );
    assert!(
        list.reading()
            .to_string()
            .ends_with("no entry on lines 2, 5")
    );
    assert_warned(&[
        (
            "oak\nMeaning: A big tree\nIt is home to a great many insects.\n\n\
            elm\nMeaning: A tall tree\nRooks like to nest at the very top.\n\n\
            yew\nMeaning: A dark tree\nBows were once made of its wood.",
            "OAK=A big tree | ELM=A tall tree | YEW=A dark tree",
            "is in no entry (and 2 more like it, on lines 7, 11)",
        ),
        (
            "| Word | Clue |\n|-|-|\n| oak | A big tree |\n| elm | A tall tree |\n\nyew",
            "OAK=A big tree | ELM=A tall tree",
            "line 6: \"yew\" is in no entry",
        ),
    ]);
}

#[test]
fn ordinary_phrases_and_compounds_get_no_warning() {
    assert_read(&[
        (
            "well-known\npart-time\nlong-term\nold-fashioned\nmodern",
            "WELLKNOWN | PARTTIME | LONGTERM | OLDFASHIONED | MODERN",
        ),
        (
            "Polar bear\nwalrus\nseal\norca\nsnowy owl",
            "POLARBEAR | WALRUS | SEAL | ORCA | SNOWYOWL",
        ),
        (
            "Solar system\nPlanet\nMoon\nComet",
            "SOLARSYSTEM | PLANET | MOON | COMET",
        ),
        (
            "Allemagne\nacariose\nactant\naltitude",
            "ALLEMAGNE | ACARIOSE | ACTANT | ALTITUDE",
        ),
    ]);
}
