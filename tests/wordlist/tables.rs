//! CSV and its kin: headers, columns and quotes.

use klique::wordlist::Column;

use crate::{assert_read, assert_refused, assert_warned, read, read_with, summary};

const FRUIT: &str = "LIME=Green and sour | FIG=Soft and sweet";
const SCORED_FRUIT: &str = "LIME*7=Green and sour | FIG*2=Soft and sweet";

#[test]
fn headers_in_many_languages_and_spellings() {
    let headers = [
        "word,clue",
        "ANSWER,HINT",
        "Term, Definition",
        "Wort,Hinweis",
        "Mot,Définition",
        "Palabra,Pista",
        "Parola,Indizio",
        "Palavra,Dica",
        "Woord,Omschrijving",
        "Слово,Вопрос",
        "単語,ヒント",
        "Spelling word,Word meaning",
        "answer_text,clue_text",
        "Word (English),Clue:",
        "\"word\",\"clue\"",
    ];
    for header in headers {
        assert_read(&[(
            &format!("{header}\nlime,Green and sour\nfig,Soft and sweet\n"),
            FRUIT,
        )]);
    }
    assert_warned(&[
        (
            "Fruit,Description\nlime,Green and sour\nfig,Soft and sweet",
            FRUIT,
            "--header no",
        ),
        (
            "Fruit,Taste\nlime,Green and sour\nfig,Soft and sweet",
            FRUIT,
            "--header no",
        ),
        (
            "word,notion\nlime,Green and sour\nfig,Soft and sweet",
            FRUIT,
            "--header no",
        ),
        (
            "English,Spanish\nlime,lima\nfig,higo",
            "LIME=lima | FIG=higo",
            "",
        ),
        (
            "fruit,points\nlime,7\nfig,2",
            "LIME*7 | FIG*2",
            "--header no",
        ),
    ]);
}

#[test]
fn an_entry_that_sounds_like_a_header_is_kept() {
    assert_warned(&[
        (
            "word,A unit of language\nverb,A doing word",
            "WORD=A unit of language | VERB=A doing word",
            "",
        ),
        (
            "solution,type of mixture\nacid,sour liquid",
            "SOLUTION=type of mixture | ACID=sour liquid",
            "--header yes",
        ),
        (
            "answer,Reply\nbig,Large",
            "ANSWER=Reply | BIG=Large",
            "--header yes",
        ),
        (
            "clue,Hint\nbig,Large",
            "CLUE=Hint | BIG=Large",
            "--header yes",
        ),
        (
            "hot,cold\nquestion,answer\nup,down",
            "HOT=cold | QUESTION=answer | UP=down",
            "column 2",
        ),
        ("word,3\npoints,4", "WORD*3 | POINTS*4", ""),
    ]);
}

#[test]
fn columns_in_any_order() {
    assert_read(&[
        (
            "points;clue;word\n7;Green and sour;lime\n2;Soft and sweet;fig",
            SCORED_FRUIT,
        ),
        ("7;Green and sour;lime\n2;Soft and sweet;fig", SCORED_FRUIT),
        ("lime,7,Green and sour\nfig,2,Soft and sweet", SCORED_FRUIT),
        (
            "1,lime,Green and sour,7\n2,fig,Soft and sweet,2",
            SCORED_FRUIT,
        ),
        ("1\tGreen and sour\tlime\n2\tSoft and sweet\tfig", FRUIT),
        (
            "#,word,clue\n1,lime,Green and sour\n2,fig,Soft and sweet",
            FRUIT,
        ),
        (
            ",word,clue\n0,lime,Green and sour\n1,fig,Soft and sweet",
            FRUIT,
        ),
        ("\tanswer\n0\tlime\n1\tfig", "LIME | FIG"),
        (
            "id,category,clue,answer,length\n8,tree,Green and sour,lime,4\n3,tree,Soft and sweet,fig,3",
            FRUIT,
        ),
        ("word,category\nlime,citrus\nfig,other", "LIME | FIG"),
        (
            "| Word | Clue |\n|---|---|\n| lime | Green and sour |\n| fig | Soft and sweet |",
            FRUIT,
        ),
        (
            "word,clue,word,clue\nlime,Green and sour,fig,Soft and sweet",
            FRUIT,
        ),
        ("lime,Citrus\nfig,Soft", "LIME=Citrus | FIG=Soft"),
        ("four,2 + 2\nsix,2 x 3", "FOUR=2 + 2 | SIX=2 x 3"),
        (
            "question,answer\nMoon landing,1969\nHastings,1066",
            "1969=Moon landing | 1066=Hastings",
        ),
        ("lime,1\nfig,2\nplum,3", "LIME | FIG*2 | PLUM*3"),
    ]);
    assert_warned(&[
        (
            "Sour fruit,lime\nSweet fruit,fig",
            "LIME=Sour fruit | FIG=Sweet fruit",
            "column 1",
        ),
        (
            "star fruit,carambola\nkey lime,lima",
            "STARFRUIT=carambola | KEYLIME=lima",
            "column 2",
        ),
        (
            "lime,Green and sour,tree\nfig,Soft and sweet,tree",
            FRUIT,
            "column 3",
        ),
        (
            "1A,lime,Green and sour\n2D,fig,Soft and sweet",
            FRUIT,
            "column 1",
        ),
        ("word,year\nlime,1990\nfig,1985", "LIME | FIG", "header"),
    ]);
    assert_refused(&[(
        "It is green and very sour,It grows on a small tree\nIt is soft and very sweet,It has a great many seeds",
        "--columns",
    )]);
}

#[test]
fn a_second_column_that_looks_like_answers_is_pointed_out() {
    assert_warned(&[
        (
            "lime,lima\nfig,higo",
            "LIME=lima | FIG=higo",
            "column 2 (\"lima\"",
        ),
        (
            "die Feige - fig\ndie Birne - pear",
            "DIEFEIGE=fig | DIEBIRNE=pear",
            "column 2",
        ),
        (
            "Question,Wrong answer,Right answer\nSour fruit?,fig,lime\nSoft fruit?,nut,plum",
            "FIG=Sour fruit? | NUT=Soft fruit?",
            "column 3",
        ),
        (
            "Fruit,Trees,Birds\nlime,oak,wren\nfig,elm,kite",
            "LIME=oak | FIG=elm",
            "left out column 3",
        ),
    ]);
}

#[test]
fn entries_that_run_sideways_or_down() {
    let four = "LIME=It is sour | FIG=It is soft | PLUM=It has a stone | NUT=It is hard";
    let (words, clues) = (
        "lime,fig,plum,nut",
        "It is sour,It is soft,It has a stone,It is hard",
    );
    assert_warned(&[
        (&format!("Word,{words}\nClue,{clues}"), four, "each column"),
        (
            &format!("Fruit quiz,,,,\nClue,{clues}\nAnswer,{words}"),
            four,
            "each column",
        ),
        (&format!("{words}\n{clues}"), four, "each column"),
        (
            "Word\tlime\tfig\tnut\nPoints\t7\t2\t5",
            "LIME*7 | FIG*2 | NUT*5",
            "each column",
        ),
    ]);
    assert_read(&[
        (
            "Fruit quiz\n\nWord: lime\nClue: Green and sour\n\nWord: fig\nClue: Soft and sweet",
            FRUIT,
        ),
        (
            "Word,Clue,Topic,Level\nlime,Green and sour,tree,easy\nfig,Soft and sweet,tree,hard",
            FRUIT,
        ),
    ]);
}

#[test]
fn rows_that_are_no_entries() {
    assert_read(&[
        (
            "Fruit quiz,,\nClass:,4B,\n,,\nword,clue,\nlime,Green and sour,\n,,\nfig,Soft and sweet,\n,,\n",
            FRUIT,
        ),
        (
            "Lesson 1,\nlime,Green and sour\nLesson 2,\nfig,Soft and sweet",
            FRUIT,
        ),
        ("sep=;\nlime;Green and sour\nfig;Soft and sweet", FRUIT),
        (
            "word,clue\nlime,Green and sour\nword,clue\nfig,Soft and sweet",
            FRUIT,
        ),
        (
            "no,word,clue\n1,lime,Green and sour\n2,fig,Soft and sweet\n3,,\n4,,",
            FRUIT,
        ),
    ]);
    assert_warned(&[
        (
            "Class:,4B\nlime,Green and sour\nfig,Soft and sweet",
            FRUIT,
            "",
        ),
        (
            "Fruit quiz,\n,\nlime,Green and sour\nfig,Soft and sweet",
            FRUIT,
            "title",
        ),
        (
            "word,clue\nlime,Green and sour\n,Round and red\nfig,Soft and sweet",
            FRUIT,
            "line 3",
        ),
        (
            "word,points\nlime,7\nfig,2\nTotal,9",
            "LIME*7 | FIG*2",
            "line 4",
        ),
        (
            "plum,\nlime,Green and sour\nfig,Soft and sweet",
            &format!("PLUM | {FRUIT}"),
            "no clue",
        ),
    ]);
}

#[test]
fn separators_that_nobody_quoted() {
    let clues = "LIME=Green, sour, small | FIG=Soft, sweet";
    assert_read(&[
        ("lime,Green, sour, small\nfig,Soft, sweet", clues),
        ("lime, Green, sour, small\nfig, Soft, sweet", clues),
        ("lime;Green, sour, small\nfig;Soft, sweet", clues),
        ("Green, sour, small;lime\nSoft, sweet;fig", clues),
        ("Green, sour, small,lime\nSoft, sweet,fig", clues),
        ("clue,word\nGreen, sour, small,lime\nSoft, sweet,fig", clues),
        (
            "word,clue,\nlime,Green, sour, small,\nfig,Soft, sweet,",
            clues,
        ),
        (
            "lime,Green, sour\nfig,Soft, sweet",
            "LIME=Green, sour | FIG=Soft, sweet",
        ),
        (
            "lime,Green; sour\nfig,Soft; sweet",
            "LIME=Green; sour | FIG=Soft; sweet",
        ),
        (
            "lime,Green, sour,7\nfig,Soft,2",
            "LIME*7=Green, sour | FIG*2=Soft",
        ),
        (
            "lime,Green,7\nfig,Soft\nplum,Red,2",
            "LIME*7=Green | FIG=Soft | PLUM*2=Red",
        ),
        (
            "word,clue,points\nlime,Green, sour,7\nfig,Soft,",
            "LIME*7=Green, sour | FIG=Soft",
        ),
        (
            "mile,About 1,600 metres\ninch,Short\nfoot,Longer",
            "MILE=About 1,600 metres | INCH=Short | FOOT=Longer",
        ),
        (
            "Hastings,Battle, 1066\nWaterloo,Battle, 1815\nYpres,Town",
            "HASTINGS=Battle, 1066 | WATERLOO=Battle, 1815 | YPRES=Town",
        ),
    ]);
}

#[test]
fn quotes() {
    assert_read(&[
        (
            "lime,\"Green,\r\n\r\n# sour\"\r\nfig,\"A \"\"soft\"\" one\"",
            "LIME=Green, # sour | FIG=A \"soft\" one",
        ),
        (
            "lime, \"Green, sour\", 7\nfig, \"Soft\", 2",
            "LIME*7=Green, sour | FIG*2=Soft",
        ),
        (
            "hamlet,\"To be\" is his line\nruler,A 12\" stick",
            "HAMLET=\"To be\" is his line | RULER=A 12\" stick",
        ),
        ("\"lime,Green and sour\"\n\"fig,Soft and sweet\"", FRUIT),
    ]);
    assert_refused(&[("word,clue\nlime,\"Green\nfig,Soft\nplum,Red", "line 2")]);
    assert_eq!(
        read("word,clue\nlime,\"Green\nsour\"\n\nfig,Soft").entries()[1].line(),
        5
    );
}

#[test]
fn bad_cells_name_their_line() {
    assert_refused(&[
        (
            "word,points\nlime,7\n\nfig,few",
            "line 4: the points of \"fig\"",
        ),
        ("lime,7\nfig,few\nplum,2", "line 2"),
        ("lime,Green,7\nfig,Soft,few\nplum,Red,2", "line 2"),
        ("word;points\nlime;1,5", "line 2"),
        ("word,clue\n#REF!,Green", "line 2"),
        ("lime,Green\n\u{7}fig,Soft", "line 2"),
    ]);
}

#[test]
fn options_override_each_guess() {
    let text = "lime,lima\nfig,higo";
    let swapped = read_with(text, |options| {
        options.columns = Some(vec![Column::Clue, Column::Word])
    });
    assert_eq!(summary(&swapped), "LIMA=lime | HIGO=fig");
    let first_only = read_with(text, |options| options.columns = Some(vec![Column::Word]));
    assert_eq!(summary(&first_only), "LIME | FIG");
    assert_eq!(
        summary(&read_with(text, |options| options.header = Some(true))),
        "FIG=higo"
    );
    let headless = read_with("word,clue\nfig,higo", |options| {
        options.header = Some(false)
    });
    assert_eq!(summary(&headless), "WORD=clue | FIG=higo");
    let odd = read_with("lime@Green\nfig@Soft", |options| {
        options.separator = Some("@".into())
    });
    assert_eq!(summary(&odd), "LIME=Green | FIG=Soft");
    for (mark, text) in [
        ("x", "lime (é)xGreen"),
        ("[", "lime[Green"),
        (" ", "lime Green"),
    ] {
        let list = read_with(format!("{text}\nfig{mark}Soft"), |it| {
            it.separator = Some(mark.into())
        });
        assert_eq!(summary(&list), "LIME=Green | FIG=Soft");
    }
    let named = read_with("word\nlime\nfig", |options| {
        options.file_name = Some("fruit.CSV".into())
    });
    assert_eq!(summary(&named), "LIME | FIG");
}

#[test]
fn the_reading_is_accounted_for() {
    let list = read("Fruit quiz\n\nNo;Clue;Answer\n1;Green and sour;lime\n2;Soft;fig");
    assert_eq!(
        list.reading().to_string(),
        r#"a table, in UTF-8; separator ";"; title "Fruit quiz"; header on line 3; columns skip,clue,word"#
    );
}

#[test]
fn an_unnamed_index_shows_a_header_with_further_columns() {
    let list = read(",answer,Checked\n0,OAK,yes\n1,ELM,yes\n2,ASH,yes");
    assert_eq!(summary(&list), "OAK | ELM | ASH");
}
