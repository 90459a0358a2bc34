//! Typed lists: bare words, points, clues, bullets and titles.

use klique::wordlist::Format;

use crate::{assert_read, assert_refused, assert_warned, read, read_with, summary};

#[test]
fn words_and_phrases() {
    assert_read(&[
        ("fern\r\n\r\n Moss \rIVY\t\n", "FERN | MOSS | IVY"),
        ("fern\n\nmoss\nivy", "FERN | MOSS | IVY"),
        (
            "heron\nsnowy owl\nwren\nbird of paradise\nkite",
            "HERON | SNOWYOWL | WREN | BIRDOFPARADISE | KITE",
        ),
        ("snowy owl\n\nwren\nkite", "SNOWYOWL | WREN | KITE"),
        (
            "New York\nOslo\nLima\nRio de Janeiro",
            "NEWYORK | OSLO | LIMA | RIODEJANEIRO",
        ),
        ("fern,\nmoss,\nivy", "FERN | MOSS | IVY"),
        ("\"fern\"\n\"moss\"", "FERN | MOSS"),
        ("well-known\nx-ray\nyo-yo", "WELLKNOWN | XRAY | YOYO"),
        (
            "sea lion (3,4)\nseal (4)\nwalrus (6)",
            "SEALION | SEAL | WALRUS",
        ),
        ("up\ndown\nacross\nover", "UP | DOWN | ACROSS | OVER"),
        ("fern", "FERN"),
    ]);
    assert_warned(&[
        (
            "sea lion\nkiller whale\nblue shark",
            "SEALION | KILLERWHALE | BLUESHARK",
            "--format clues",
        ),
        (
            "der Hund\ndie Katze\ndas Pferd",
            "DERHUND | DIEKATZE | DASPFERD",
            "",
        ),
        (
            "United States of America\nPapua New Guinea\nIsle of Man",
            "UNITEDSTATESOFAMERICA | PAPUANEWGUINEA | ISLEOFMAN",
            "phrase",
        ),
        (
            "jig\nreel\nhop, skip and jump\nwaltz\ntango",
            "JIG | REEL | HOPSKIPANDJUMP | WALTZ | TANGO",
            "",
        ),
        ("word\nverb\nnoun", "WORD | VERB | NOUN", "--header yes"),
        ("Words\nverb\nnoun", "VERB | NOUN", "--header no"),
    ]);
}

#[test]
fn several_words_a_line() {
    assert_read(&[
        (
            "oak, elm, silver birch, ash",
            "OAK | ELM | SILVERBIRCH | ASH",
        ),
        (
            "1. oak    3. silver birch\n2. elm    4. ash",
            "OAK | SILVERBIRCH | ELM | ASH",
        ),
        ("['oak', 'elm', 'ash']", "OAK | ELM | ASH"),
        ("oak;elm;ash;", "OAK | ELM | ASH"),
        ("Oak, elm, yew, and ash.", "OAK | ELM | YEW | ASH"),
        ("oak\telm\tash", "OAK | ELM | ASH"),
        ("いぬ、ねこ、さる", "いぬ | ねこ | さる"),
    ]);
    assert_warned(&[
        ("oak elm ash yew", "OAK | ELM | ASH | YEW", "--format"),
        ("oak, elm", "OAK | ELM", "--columns"),
        (
            "oak, elm, ash,\nyew, fir, box,\nlime",
            "OAK | ELM | ASH | YEW | FIR | BOX | LIME",
            "--columns",
        ),
        ("Trees:\noak, elm, ash", "OAK | ELM | ASH", ""),
        ("Trees: oak, elm, ash", "OAK | ELM | ASH", "heading"),
        (
            "Trees of Britain\noak, elm, ash",
            "OAK | ELM | ASH",
            "title",
        ),
    ]);
}

#[test]
fn points() {
    assert_read(&[
        (
            "WORD 4\nCLUE 2\nPOINTS 7\nTOTAL 13",
            "WORD*4 | CLUE*2 | POINTS*7 | TOTAL*13",
        ),
        ("UNIT 3\n\nWEEK 2\nLIST 5", "UNIT*3 | WEEK*2 | LIST*5"),
        ("A 1\nB 2\nC 3", "A | B*2 | C*3"),
        ("WORD POINTS\nTIN 4\nLEAD 2", "TIN*4 | LEAD*2"),
        ("TIN\t4\nLEAD    2 # heavy\n", "TIN*4 | LEAD*2"),
        ("TIN\nLEAD 2\nZINC 3", "TIN | LEAD*2 | ZINC*3"),
        ("UNIT 3\nTIN\nZINC 3", "UNIT*3 | TIN | ZINC*3"),
        (
            "cast iron 4\ntin 2\nzinc 3 points",
            "CASTIRON*4 | TIN*2 | ZINC*3",
        ),
        (
            "Cast Iron 4\ntin 2\nzinc 3\nlead 5\ngold 9",
            "CASTIRON*4 | TIN*2 | ZINC*3 | LEAD*5 | GOLD*9",
        ),
        ("tin 4.0\nzinc ３", "TIN*4 | ZINC*3"),
        ("9 tin\n4 lead\n7 zinc", "TIN*9 | LEAD*4 | ZINC*7"),
        ("tin: 4\nlead: 2", "TIN*4 | LEAD*2"),
        ("tin - 4\nlead - 2", "TIN*4 | LEAD*2"),
        ("TIN;50\nLEAD;25", "TIN*50 | LEAD*25"),
        (
            "tin 4 A soft metal\nlead 2 A heavy metal",
            "TIN*4=A soft metal | LEAD*2=A heavy metal",
        ),
    ]);
    assert_warned(&[
        (
            "Gemini\nApollo 13\nSkylab",
            "GEMINI | APOLLO*13 | SKYLAB",
            "--format lines",
        ),
        ("Week 7\nTIN 4\nLEAD 2", "TIN*4 | LEAD*2", ""),
    ]);
    assert_refused(&[
        (
            "TIN 4\nLEAD 0",
            "line 2: the points of \"LEAD\" must be a whole number",
        ),
        ("TIN 4\nLEAD -1\nZINC 2", "line 2"),
        ("TIN 4\nLEAD 2.5", "line 2"),
        ("TIN 4\nLEAD 1,000", "line 2"),
        ("TIN 4\nLEAD 1.000", "line 2"),
        ("TIN 4\nLEAD 4294967296", "line 2"),
        ("TIN 4\nLEAD lots\nZINC 2", "line 2"),
        ("TIN 4\nLEAD 2 3\nZINC 2", "line 2"),
        ("TIN four\nLEAD 3\nZINC 2", "line 1"),
        ("TIN 4 LEAD 3\nZINC 2\nGOLD 7", "line 1"),
    ]);
}

#[test]
fn clues_after_any_usual_divider() {
    for divider in [
        " ",
        "\t",
        "\t\t",
        "   ",
        ",",
        ", ",
        ";",
        "; ",
        ":",
        ": ",
        " : ",
        " - ",
        " – ",
        "—",
        " -- ",
        "\u{a0}-\u{a0}",
        "- ",
        "-",
        "=",
        " = ",
        " -> ",
        " => ",
        " → ",
        "|",
        " | ",
        " / ",
        " :: ",
        " ... ",
        " ........ ",
    ] {
        let text = format!(
            "comet{divider}Icy, long-tailed visitor\nx-ray{divider}It sees bones\nMars{divider}The red planet\n"
        );
        assert_read(&[(
            &text,
            "COMET=Icy, long-tailed visitor | XRAY=It sees bones | MARS=The red planet",
        )]);
    }
}

#[test]
fn clues_that_hold_dividers() {
    assert_read(&[
        (
            "comet: Icy - and fast\nstar: Hot: very hot\nmoon: Grey",
            "COMET=Icy - and fast | STAR=Hot: very hot | MOON=Grey",
        ),
        (
            "comet - Icy – and fast\nstar – Hot, bright\nmoon: Grey",
            "COMET=Icy – and fast | STAR=Hot, bright | MOON=Grey",
        ),
        (
            "comet Icy, fast\nstar Hot, bright\nmoon Grey, cold",
            "COMET=Icy, fast | STAR=Hot, bright | MOON=Grey, cold",
        ),
        (
            "comet It is icy (and fast)\nstar It is hot (and bright)",
            "COMET=It is icy (and fast) | STAR=It is hot (and bright)",
        ),
        (
            "comet (Icy visitor)\nred dwarf (Small star)",
            "COMET=Icy visitor | REDDWARF=Small star",
        ),
        (
            "COMET an icy visitor\nSTAR hot gas",
            "COMET=an icy visitor | STAR=hot gas",
        ),
        (
            "Comet An icy visitor\nStar A ball of hot gas",
            "COMET=An icy visitor | STAR=A ball of hot gas",
        ),
        (
            "sharp The # sign\nflat Not sharp",
            "SHARP=The # sign | FLAT=Not sharp",
        ),
        (
            "ねこ\u{3000}動物\nさくら 春の花",
            "ねこ=動物 | さくら=春の花",
        ),
        (
            "An icy visitor COMET\nA ball of gas STAR",
            "COMET=An icy visitor | STAR=A ball of gas",
        ),
        ("кот cat\nпёс dog", "КОТ=cat | ПЁС=dog"),
        (
            "An icy visitor - comet\nA ball of gas - star",
            "COMET=An icy visitor | STAR=A ball of gas",
        ),
        (
            "An icy visitor (comet)\nA ball of gas (star)",
            "COMET=An icy visitor | STAR=A ball of gas",
        ),
        (
            "What has a tail? comet\nWhat shines at night? star",
            "COMET=What has a tail? | STAR=What shines at night?",
        ),
        (
            "tag - <script> & 1 < 2\nquote - \"To be\"",
            "TAG=<script> & 1 < 2 | QUOTE=\"To be\"",
        ),
        (
            "comet\nAn icy visitor\n\nstar\nA ball of gas\n",
            "COMET=An icy visitor | STAR=A ball of gas",
        ),
        (
            "Word: comet\nClue: An icy visitor\n\nWord: star\nClue: Hot: very\n",
            "COMET=An icy visitor | STAR=Hot: very",
        ),
        (
            "Q: An icy visitor\nA: comet\n\nQ: A ball of gas\nA: star\n",
            "COMET=An icy visitor | STAR=A ball of gas",
        ),
    ]);
    assert_warned(&[
        (
            "comet an icy visitor from afar\nstar ball of hot gas",
            "COMET=an icy visitor from afar | STAR=ball of hot gas",
            "--format lines",
        ),
        (
            "comet An icy visitor\nred dwarf A small star\nmoon It is grey",
            "COMET=An icy visitor | REDDWARF=A small star | MOON=It is grey",
            "",
        ),
        (
            "red dwarf A small star\ngas giant A big planet",
            "REDDWARF=A small star | GASGIANT=A big planet",
            "",
        ),
        (
            "comet - Icy\nstar\nmoon - Grey",
            "COMET=Icy | STAR | MOON=Grey",
            "line 2",
        ),
        (
            "comet - An icy visitor\n    from afar\nmoon - Grey",
            "COMET=An icy visitor from afar | MOON=Grey",
            "line 2",
        ),
        (
            "orbit (verb) - To circle\nmoon (noun) - Grey rock",
            "ORBIT=To circle | MOON=Grey rock",
            "\"orbit (verb)\" as ORBIT",
        ),
    ]);
    assert_refused(&[(
        "break a leg\nspill the beans\nhit the sack",
        "--format lines",
    )]);
    assert_warned(&[(
        "comet - Icy\nstar a ball of hot gas\nmoon - Grey\nsun - Hot",
        "COMET=Icy | MOON=Grey | SUN=Hot",
        "line 2: left out",
    )]);
}

#[test]
fn numbering_and_bullets() {
    let styles = [
        ["1. ", "2. "],
        ["1.", "2."],
        ["9)\t", "10)\t"],
        ["(1) ", "(2) "],
        ["1 ", "2 "],
        ["1 - ", "2 - "],
        ["#1 ", "#2 "],
        ["a) ", "b) "],
        ["A. ", "B. "],
        ["i. ", "ii. "],
        ["1-", "2-"],
        ["1 Across: ", "2 Down: "],
        ["o\t", "o\t"],
        ["- ", "- "],
        ["* ", "* "],
        ["•\t", "•\t"],
        ["- [ ] ", "- [x] "],
    ];
    for [first, second] in styles {
        assert_read(&[
            (
                &format!("{first}cello\n{second}French horn"),
                "CELLO | FRENCHHORN",
            ),
            (
                &format!("{first}cello: Has strings\n{second}tuba: Big, low brass"),
                "CELLO=Has strings | TUBA=Big, low brass",
            ),
            (
                &format!("{first}cello It has strings\n{second}tuba Low brass"),
                "CELLO=It has strings | TUBA=Low brass",
            ),
        ]);
    }
    assert_warned(&[(
        "1. cello\n2. tuba\n3-horn\n4 harp",
        "CELLO | TUBA | 3HORN | 4HARP",
        "line 3",
    )]);
    assert_read(&[
        (
            "- **cello**: Has strings\n- **tuba**: Low brass",
            "CELLO=Has strings | TUBA=Low brass",
        ),
        (
            "1. **cello:** Has strings\n2. **tuba:** Low brass",
            "CELLO=Has strings | TUBA=Low brass",
        ),
        ("sprite\n7 up\ncola", "SPRITE | 7UP | COLA"),
        ("1. cello\n2. tuba\n3.\n4.", "CELLO | TUBA"),
    ]);
}

#[test]
fn comments_titles_and_headings() {
    assert_read(&[
        (
            "# Brass\n// and more\n% still more\ntuba\n-----\nhorn # French",
            "TUBA | HORN",
        ),
        ("```\ntuba\nhorn\n```", "TUBA | HORN"),
        ("Name: ______ Date: ______\ntuba\nhorn", "TUBA | HORN"),
    ]);
    assert_warned(&[
        ("Brass Instruments\n\ntuba\nhorn", "TUBA | HORN", "--skip 0"),
        ("Brass\n=====\ntuba\nhorn", "TUBA | HORN", "title"),
        ("Spelling list\nTuba\nHorn", "TUBA | HORN", "title"),
        ("Brass\n1. Tuba\n2. Horn", "TUBA | HORN", "title"),
        (
            "Week 3: Brass\n\ntuba\nhorn\ncornet",
            "TUBA | HORN | CORNET",
            "",
        ),
        (
            "Week 3: Brass\ntuba: Low\nhorn: Coiled",
            "TUBA=Low | HORN=Coiled",
            "",
        ),
        (
            "The brass family\n\ntuba It is low\nhorn It is coiled",
            "TUBA=It is low | HORN=It is coiled",
            "title",
        ),
        (
            "Brass:\ntuba\nhorn\nStrings:\nharp",
            "TUBA | HORN | HARP",
            "",
        ),
        (
            "Across\n1. tuba - Low\n3. horn - Coiled\nDown\n2. harp - Plucked",
            "TUBA=Low | HORN=Coiled | HARP=Plucked",
            "",
        ),
        ("tuba\n#horn\nharp", "TUBA | HARP", "comment"),
    ]);
    let titled = read("Brass Instruments\n\ntuba\nhorn");
    assert_eq!(titled.reading().title.as_deref(), Some("Brass Instruments"));
    assert_eq!(titled.entries()[1].line(), 4);
}

#[test]
fn sections_and_remarks() {
    let four = "TUBA | HORN | HARP | LUTE";
    let sections = "BRASS\ntuba\nhorn\n\nSTRINGS\nharp\nlute";
    assert_warned(&[
        (
            sections,
            four,
            "for a title or heading (and 1 more like it, on line 5)",
        ),
        (
            "[Brass]\ntuba=It is low\nhorn=It is coiled\n\n[Strings]\nharp=It is tall\nlute=It is old",
            "TUBA=It is low | HORN=It is coiled | HARP=It is tall | LUTE=It is old",
            "",
        ),
        ("Week 1\nTuba\nHorn\n\nWeek 2\nHarp\nLute", four, ""),
        (
            "1. tuba\n2. horn\nBonus round\n3. harp",
            "TUBA | HORN | BONUSROUND | HARP",
            "line 3",
        ),
        (
            "tuba\nhorn\nharp\nTest on Friday!",
            "TUBA | HORN | HARP | TESTONFRIDAY",
            "line 4",
        ),
    ]);
    assert_read(&[(
        "Tuba\nHorn\nOboe\n\nHarp\nLute\nViol",
        "TUBA | HORN | OBOE | HARP | LUTE | VIOL",
    )]);
    let kept = read_with(sections, |options| options.skip = Some(0));
    assert_eq!(kept.entries().len(), 6);
}

#[test]
fn answers_that_are_easily_cut_wrong() {
    let quiz = "COMET=What has a tail? | STAR=What shines at night?";
    assert_read(&[
        (
            "What has a tail? Answer: comet\nWhat shines at night? Answer: star",
            quiz,
        ),
        (
            "1. What has a tail?\nAnswer: comet\n2. What shines at night?\nAnswer: star",
            quiz,
        ),
    ]);
    assert_warned(&[
        (
            "Red Dwarf A small star\nComet An icy visitor",
            "REDDWARF=A small star | COMET=An icy visitor",
            "",
        ),
        (
            "A small star RED DWARF\nAn icy visitor COMET",
            "REDDWARF=A small star | COMET=An icy visitor",
            "",
        ),
        (
            "sun\nsol\n\nmoon\nluna\n\nsky\ncielo",
            "SUN=sol | MOON=luna | SKY=cielo",
            "--format lines",
        ),
        (
            "Mond Unser Begleiter\nSonne\nMars Roter Planet",
            "MONDUNSERBEGLEITER | SONNE | MARSROTERPLANET",
            "--format clues",
        ),
        ("Apollo 13\nSkylab", "APOLLO*13 | SKYLAB", "--format lines"),
    ]);
}

#[test]
fn initials_dimensions_and_acronyms_stay_whole() {
    assert_read(&[
        (
            "V. Woolf\nI. Newton\nHomer\nSappho",
            "VWOOLF | INEWTON | HOMER | SAPPHO",
        ),
        ("2-D\n3-D\ncube", "2D | 3D | CUBE"),
        (
            "NASA the space agency of the USA\nNHS it heals the UK",
            "NASA=the space agency of the USA | NHS=it heals the UK",
        ),
    ]);
}

#[test]
fn a_pronunciation_is_no_part_of_the_answer() {
    assert_warned(&[
        (
            "harp /hɑːp/ - It is tall\nlute /luːt/ (noun) - It is old",
            "HARP=It is tall | LUTE=It is old",
            "without its notes",
        ),
        (
            "harp [hɑːp] n. 竖琴\nhorn [hɔːn] n. 号角",
            "HARP=[hɑːp] n. 竖琴 | HORN=[hɔːn] n. 号角",
            "",
        ),
    ]);
}

#[test]
fn a_header_shows_that_two_words_are_answer_and_clue() {
    assert_warned(&[("Word Clue\nsol sun\nmar sea", "SOL=sun | MAR=sea", "line 2")]);
}

#[test]
fn several_forms_of_an_answer_do_not_hide_the_tab_after_them() {
    assert_warned(&[(
        "small, little\tklein\nbig\tgroß\nfast/quick\tschnell\nslow\tlangsam",
        "SMALL=klein | BIG=groß | FAST=schnell | SLOW=langsam",
        "other forms",
    )]);
}

#[test]
fn nothing_to_read() {
    assert_refused(&[
        ("", "no words"),
        (" \n\t\n", "no words"),
        ("# only this", "no words"),
        ("word,clue\n", "no words"),
        ("[]", "no words"),
    ]);
}

#[test]
fn options_settle_what_is_ambiguous() {
    let idioms = "break a leg\nhit the sack";
    let read_as = |format| summary(&read_with(idioms, |options| options.format = Some(format)));
    assert_eq!(read_as(Format::Lines), "BREAKALEG | HITTHESACK");
    assert_eq!(read_as(Format::Clues), "BREAK=a leg | HIT=the sack");
    assert_eq!(read_as(Format::Words), "BREAK | A | LEG | HIT | THE | SACK");
    assert_eq!(read_as(Format::Pairs), "BREAKALEG=hit the sack");

    let skipping = |lines| {
        summary(&read_with("French Horn\n\ntuba\nharp", |options| {
            options.skip = Some(lines)
        }))
    };
    assert_eq!(skipping(0), "FRENCHHORN | TUBA | HARP");
    assert_eq!(skipping(3), "HARP");
    let numbered = read_with("Apollo 13\nGemini 4", |options| {
        options.format = Some(Format::Lines)
    });
    assert_eq!(summary(&numbered), "APOLLO13 | GEMINI4");
}
