//! Formats that say what they are: Markdown, YAML, Anki and Moodle.

use klique::wordlist::{Column, Format};

use crate::{assert_read, assert_refused, assert_warned};
use crate::{read, read_with, summary, try_read, warnings};

const TOOLS: &str = "SAW=It cuts wood | CLAWHAMMER=It pulls nails out | AWL=It makes holes";

/// Three entries in a pattern with `W` for the word and `C` for the clue.
fn tools(pattern: &str) -> String {
    let entries = [
        ("saw", "It cuts wood"),
        ("claw hammer", "It pulls nails out"),
        ("awl", "It makes holes"),
    ];
    let entry = |(word, clue): (&str, &str)| pattern.replace("{W}", word).replace("{C}", clue);
    entries.map(entry).concat()
}

#[track_caller]
fn assert_tools(text: &str, name: Option<&str>, format: Format) {
    let list = try_read(text, |options| options.file_name = name.map(str::to_owned));
    let list = list.unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(
        (&*summary(&list), list.reading().format),
        (TOOLS, format),
        "\n{text}"
    );
}

#[test]
fn markdown_in_its_usual_shapes() {
    let intro =
        "# Tools\n\nWe met these in the workshop on Monday, and they may be in the test.\n\n";
    for (above, pattern) in [
        ("| Tool | Use |\n|:--|--:|\n", "| **{W}** | {C} |\n"),
        ("Word | Clue\n--- | ---\n", "[{W}](x.md) | {C}\n"),
        ("", "## {W}\n{C}\n\n"),
        (
            "## A to Z\n\n",
            "### 1. {W}\n\n{C}\n\nThere is more to say about it here.\n\n",
        ),
        (
            "",
            "## {W}\n- **Type:** noun\n- **Meaning:** {C}\n\n### Example\n> Pass me the {W} now.\n\n",
        ),
        ("## Wood\n\n", "- **{W}**: {C}\n"),
        ("", "1. **{W}** (noun) – {C}\n"),
        ("", "**{W}:** {C}\n\n"),
        ("", "**{W}** {C}\n"),
        ("", "**{W}**  \n{C}\n\n"),
        ("", "**{W}**\n{C}\n"),
        ("", "## {W} - a hand tool\n{C}\n\n"),
        ("", "- ### {W}\n  {C}\n"),
        ("", "### {W} /tuːl/\n{C}\n\n"),
        ("", "{W}\n: {C}\n\n"),
        ("", "- **{W}**\n  - {C}\n"),
        (
            "- [Wood](#wood)\n- [Metal](#metal)\n\n## Wood\n\n",
            "* **{W}** - {C}\n",
        ),
    ] {
        let text = format!("{intro}{above}{}\n", tools(pattern));
        for name in [None, Some("tools.md")] {
            assert_tools(&text, name, Format::Markdown);
        }
        assert_eq!(read(&text).reading().title.as_deref(), Some("Tools"));
    }
    for pattern in [
        "- {W}: {C}\n",
        "- `{W}` - {C}\n",
        "{W} - {C}\n",
        "- {W}\n  - {C}\n",
        "<dl>\n  <dt>{W}</dt>\n  <dd>{C}</dd>\n</dl>\n",
    ] {
        let text = format!("---\nlayout: page\n---\n# Tools\n\n{}", tools(pattern));
        assert_tools(&text, Some("tools.md"), Format::Markdown);
    }
}

#[test]
fn a_little_markup_does_not_make_a_table_markdown() {
    let text = "word,clue,points\n**saw**,It cuts,3\nawl,It pricks,2";
    assert_eq!(summary(&read(text)), "SAW*3=It cuts | AWL*2=It pricks");
    let fenced = format!("```yaml\n{}```\n", tools("- word: {W}\n  clue: {C}\n"));
    assert_tools(&fenced, None, Format::Yaml);
}

#[test]
fn markdown_headings_above_lists_are_no_entries() {
    for text in [
        "## Wood\n- saw\n- awl\n\n## Stone\n- chisel\n- mallet\n",
        "## Wood\nsaw\nawl\n\n## Stone\nchisel\nmallet\n",
        "- Wood\n  - saw\n  - awl\n- Stone\n  - chisel\n  - mallet\n",
        "## Wood\n| Word |\n|--|\n| saw |\n| awl |\n\nSome are sharp, so take care.\n\n## Stone\n| Tool |\n|--|\n| chisel |\n| mallet |\n",
    ] {
        let list = read_with(text, |options| options.file_name = Some("tools.md".into()));
        assert_eq!(summary(&list), "SAW | AWL | CHISEL | MALLET", "{text}");
    }
}

#[test]
fn a_markdown_table_takes_columns_with_or_without_its_first_bar() {
    use Column::{Clue, Skip, Word};
    for columns in [vec![Clue, Word], vec![Skip, Clue, Word]] {
        let list = read_with(
            "| a | b |\n|--|--|\n| saw | sierra |\n| awl | lezna |",
            |options| options.columns = Some(columns),
        );
        assert_eq!(summary(&list), "SIERRA=saw | LEZNA=awl");
    }
}

#[test]
fn yaml_in_its_usual_shapes() {
    for (above, pattern) in [
        ("", "{W}: >\n  {C}\n"),
        (
            "# tools\n",
            "- term: {W}\n  definition: \"{C}\" # checked\n  tags: [wood, hand]\n",
        ),
        ("title: Tools\nwords:\n", "- clue: {C}\n  word: {W}\n"),
        ("", "{W}:\n  definition: {C}\n  link: https://example.com\n"),
        ("tools:\n", "  {W}: {C}\n"),
        (
            "",
            "- slug: x\n  see:\n    - other\n  en:\n    term: {W}\n    def: {C}\n",
        ),
        (
            "",
            "- word: {W}\n  meanings:\n    - pos: noun\n      definition: {C}\n",
        ),
        ("", "---\n:word: {W}\n:hint: {C}\n"),
    ] {
        for name in [None, Some("tools.yml")] {
            assert_tools(&(above.to_owned() + &tools(pattern)), name, Format::Yaml);
        }
    }
    assert_tools(&tools("{W}: '{C}'\n"), Some("tools.yaml"), Format::Yaml);
    let refusal = |text: &str| {
        try_read(text, |options| options.format = Some(Format::Yaml))
            .unwrap_err()
            .to_string()
    };
    assert!(
        refusal("- word: saw\n  clue: \"It cuts\" wood\n").starts_with("line 2: not valid YAML")
    );
    assert!(refusal(&"- ".repeat(1000)).contains("nests too deep"));
    assert!(
        refusal(&format!(
            "- &a {}\n{}",
            "x".repeat(10_000),
            "- *a\n".repeat(1000)
        ))
        .contains("aliases")
    );
}

#[test]
fn anki_exports() {
    for (above, pattern) in [
        (
            "#separator:tab\n#html:true\n",
            "<b>{W}</b>[sound:a.mp3]\t<div>{C}</div><img src=\"a.png\">\n",
        ),
        ("#separator:Semicolon\n#html:false\n", "{W};\"{C}\"\n"),
        (
            "#separator:tab\n#guid column:1\n#notetype column:2\n#deck column:3\n#tags column:6\n",
            "\"#{W}\"\tBasic\tShop::{W}\t{W}\t{C}\tweek1\n",
        ),
        ("#separator:Pipe\n#columns:Question|Answer\n", "{C}|{W}\n"),
        (
            "#separator:tab\n#html:true\n",
            "\"<style>b {}</style>\n<span class=\"\"w\"\">{W}</span>\"\t{C}&nbsp;\n",
        ),
        ("", "{W}\t{C}<br>\n"),
    ] {
        assert_tools(&(above.to_owned() + &tools(pattern)), None, Format::Anki);
    }
    let cloze = "A {{c1::plane}} smooths wood.\t\n";
    assert_refused(&[(
        &format!("#separator:tab\n{cloze}"),
        "line 2: these are cloze notes",
    )]);
    let mixed = read(format!("#separator:tab\n{cloze}{}", tools("{W}\t{C}\n")));
    assert_eq!(summary(&mixed), TOOLS);
    assert!(warnings(&mixed).starts_with("line 2: left out \"A {{c1::plane}}"));
}

#[test]
fn a_moodle_glossary() {
    let glossary = |entries: &str| {
        format!(
            "<?xml version=\"1.0\"?>\n<GLOSSARY><INFO><NAME>Tools &amp; more</NAME><ENTRIES>\n{entries}</ENTRIES></INFO></GLOSSARY>"
        )
    };
    for definition in [
        "&lt;p&gt;{C}&amp;nbsp;&lt;/p&gt;",
        "<![CDATA[<p>{C}</p>]]>",
        "<p>{C}</p>",
    ] {
        let aliases = "<ALIASES><ALIAS><NAME>tool</NAME></ALIAS></ALIASES>";
        let text = glossary(&tools(&format!(
            "<ENTRY><CONCEPT>{{W}}</CONCEPT><DEFINITION>{definition}</DEFINITION>{aliases}</ENTRY>\n"
        )));
        assert_tools(&text, None, Format::Moodle);
        let list = read(&text);
        assert_eq!(
            (list.reading().title.as_deref(), list.entries()[1].line()),
            (Some("Tools & more"), 4)
        );
        assert_refused(&[(&text[..text.find("</ENTRIES>").unwrap()], "never closed")]);
    }
    let entries = tools("<ENTRY><CONCEPT>{W}</CONCEPT><DEFINITION>{C}</DEFINITION></ENTRY>");
    let declared = |rest| glossary(&entries).replace("?>", &format!("?><!DOCTYPE GLOSSARY{rest}>"));
    assert_tools(&declared(""), None, Format::Moodle);
    assert_refused(&[(&declared(" [<!ENTITY a 'b'>]"), "not valid XML")]);
    assert_refused(&[("<?xml version=\"1.0\"?><quiz></quiz>", "no Moodle glossary")]);
    let essay = "It cuts wood. ".repeat(200);
    let list = read(glossary(&format!(
        "<ENTRY><CONCEPT>saw</CONCEPT><DEFINITION>{essay}</DEFINITION></ENTRY>"
    )));
    assert_eq!(
        list.entries()[0].clue(),
        Some("It cuts wood. ".repeat(142).trim())
    );
    assert!(warnings(&list).contains("shortened"));
}

#[test]
fn labels_beside_the_entries_of_a_tree_are_left_out() {
    let text = format!(
        r#"[{{"id": 1, "kinds": ["hand", "power"], "items": [{}{{"word": "saw"}}]}}]"#,
        tools(r#"{"word": "{W}", "hint": "{C}", "rhymes": ["law"]},"#)
    );
    assert_tools(&text, None, Format::Json);
}

#[test]
fn an_array_of_meanings_is_no_list_of_words() {
    let record = r#"{"name": "{W}", "trans": ["{C}"], "seen": ["We used it on Monday."]}"#;
    assert_tools(&tools(&format!("{record}\n")), None, Format::Json);
    let text = "saw:\n- to cut\n- to part\nawl:\n- a pointed tool\nvice: it holds work\n";
    let list = read_with(text, |options| options.format = Some(Format::Yaml));
    assert_eq!(
        summary(&list),
        "SAW=to cut | AWL=a pointed tool | VICE=it holds work"
    );
}

#[test]
fn a_markdown_header_that_looks_like_an_entry_is_pointed_out() {
    let text = "| saw | it cuts wood |\n|---|---|\n| awl | it makes holes |\n| vice | it grips |";
    assert!(warnings(&read(text)).contains("line 1: took \"saw it cuts wood\" for a header"));
    let list = read_with(text, |options| options.header = Some(false));
    assert_eq!((list.entries().len(), &*warnings(&list)), (3, ""));
}

#[test]
fn a_definition_may_lead_into_a_list() {
    let text = "## saw\nIt cuts wood. Two kinds:\n\n- rip\n\n## awl\nIt makes holes.\n\n## vice\nIt grips.";
    assert!(summary(&read(text)).starts_with("SAW=It cuts wood. Two kinds: | AWL"));
}

#[test]
fn a_card_keeps_its_own_lists_and_maps() {
    for details in ["sold_by: [Acme, Bolt]", "forms: {one: tool, many: tools}"] {
        let card = format!("- name: {{W}}\n  description: {{C}}\n  {details}\n");
        assert_tools(&tools(&card), None, Format::Yaml);
    }
}

#[test]
fn colour_codes_are_no_text() {
    let text =
        "| n | word | clue |\n|-|-|-|\n\x1b[32m| 1 | saw | It cuts |\n| 2 | awl | It bores |";
    let json = r#"{"\u001b[1msaw": "\u001b[32mIt cuts\u001b[0m", "awl": "It bores"}"#;
    let typed = "\x1b[1;31msaw\x1b[0m: \x1b[32mIt cuts\x1b[0m\nawl: It bores\x1b[K";
    assert_read(&[text, json, typed].map(|text| (text, "SAW=It cuts | AWL=It bores")));
}

#[test]
fn what_anki_shows_of_a_field() {
    let note = |front: &str, back: &str| {
        let list = read(format!(
            "#separator:tab\n#html:true\n{front}\t{back}\nawl\tIt bores\n"
        ));
        let first = &list.entries()[0];
        format!(
            "{} {} {}",
            first.word(),
            first.enumeration(),
            first.clue().unwrap()
        )
    };
    assert_eq!(note("c<b>a</b>t", "A <i>fe</i>line"), "CAT (3) A feline");
    assert_eq!(note("\"#tag\"", "A label"), "TAG (3) A label");
    assert_eq!(
        note("cat", "It purrs [anki:tts lang=en_US]cat[/anki:tts]"),
        "CAT (3) It purrs"
    );
    assert_eq!(
        note("cat", "\"cat<hr id=\"\"answer\"\">It purrs\""),
        "CAT (3) It purrs"
    );
    assert_eq!(
        note("cat", "It purrs<br>and hunts"),
        "CAT (3) It purrs and hunts"
    );
    assert_eq!(
        note(
            "H<sub>2</sub>O",
            "10<sup>-3</sup> or 2<sup>x+y</sup>, 1<sup>st</sup>"
        ),
        "H2O (3) 10⁻³ or 2^(x+y), 1st"
    );
    assert_read(&[(
        "#separator:tab\n#html:false\n# a comment\nless\tAs in a<b\nmore\tAs in a>b",
        "LESS=As in a<b | MORE=As in a>b",
    )]);
    for cloze in ["c2", "c12", "c1,2"] {
        let text = format!("A {{{{{cloze}::plane}}}} smooths wood.\t");
        assert_refused(&[(&text, "line 1: these are cloze notes")]);
    }
}

#[test]
fn a_moodle_glossary_that_was_edited_by_hand() {
    let list = read(
        "<GLOSSARY><ENTRY><CONCEPT>saw</CONCEPT><DEFINITION>Cuts&nbsp;wood &\u{b}me\u{1}tal</DEFINITION></ENTRY>\
         <ENTRY><CONCEPT>awl</CONCEPT><DEFINITION><![CDATA[Pricks &amp; bores]]></DEFINITION></ENTRY></GLOSSARY>",
    );
    let clues = Vec::from_iter(list.entries().iter().filter_map(|entry| entry.clue()));
    assert_eq!(clues, ["Cuts wood & metal", "Pricks & bores"]);
}

#[test]
fn moodle_says_how_a_definition_is_written() {
    let definition = "a&lt;b&gt;c **d** &amp;amp; e";
    for (format, clue) in [
        (0, "ac **d** & e"),
        (1, "ac **d** & e"),
        (2, "a<b>c **d** &amp; e"),
        (4, "ac d & e"),
    ] {
        let list = read(format!(
            "<GLOSSARY><ENTRY><CONCEPT>saw</CONCEPT><DEFINITION>{definition}</DEFINITION><FORMAT>{format}</FORMAT></ENTRY></GLOSSARY>"
        ));
        assert_eq!(list.entries()[0].clue(), Some(clue));
    }
}

#[test]
fn a_moodle_term_in_several_languages() {
    for version in [
        r#"<span lang="{L}" class="multilang">{T}</span>"#,
        r#"<span class="multilang" lang="{L}_x" dir="ltr"><span>{T}</span></span>"#,
        r#"<lang lang="{L}">{T}</lang>"#,
        "{mlang {L},xx}{T}{mlang}",
    ] {
        let both = |en, de| {
            let version = |tag, text| version.replace("{L}", tag).replace("{T}", text);
            format!("<![CDATA[{}{}]]>", version("en", en), version("de", de))
        };
        let (term, clue) = (both("saw", "Säge"), both("It cuts", "Sie trennt"));
        let text = format!(
            "<GLOSSARY><ENTRY><CONCEPT>{term}</CONCEPT><DEFINITION>{clue}</DEFINITION></ENTRY></GLOSSARY>"
        );
        assert_warned(&[(&text, "SAW=It cuts", "--language")]);
        let german = read_with(&text, |options| options.language = "de".parse().ok());
        assert_eq!(summary(&german), "SAEGE=Sie trennt");
    }
}

#[test]
fn a_glossary_may_mix_its_shapes() {
    let text = "# Tools\n\nWe met all of these in the workshop.\n\n## Wood\n\n**saw** - It cuts wood\n\n\
        claw hammer: It pulls nails out\n\n## Leather\n\n### awl\n\nIt makes holes\n\n\
        ### punch\n\nIt makes wider ones\n\n## Stone\n\n| Term | Meaning |\n|-|-|\n| chisel | It chips |\n";
    let all = format!("{TOOLS} | PUNCH=It makes wider ones | CHISEL=It chips");
    assert_read(&[(text, &all)]);
    assert_eq!(read(text).reading().unused_lines, [3, 5, 11, 21]);
}

#[test]
fn a_wrapped_definition_may_hold_a_separator() {
    assert_read(&[(
        "- **saw**: It has teeth, and\n  one job: to cut\n- **awl**: It bores\n\nLast updated: in May",
        "SAW=It has teeth, and one job: to cut | AWL=It bores",
    )]);
}

#[test]
fn a_clue_may_lie_deep_in_a_record() {
    for record in [
        "- term: {W}\n  description:\n    en: {C}\n    de: Ein Werkzeug\n",
        "- English: [{W}]\n  Spanish: [{C}]\n",
        "- word: {W}\n  senses:\n    - text: {C}\n",
    ] {
        assert_tools(&tools(record), None, Format::Yaml);
    }
}

#[test]
fn the_back_of_an_anki_card_may_have_a_label_or_a_remark() {
    for back in ["<b>Answer:</b> {}", "{}<br><br><b>Tip:</b> an organ"] {
        let cards = [
            ("bile", "Liver"),
            ("insulin", "Pancreas"),
            ("tears", "Gland"),
        ];
        let cards = cards.map(|it| format!("What makes {}?\t{}\n", it.0, back.replace("{}", it.1)));
        assert_eq!(
            crate::summary(&read(format!("#separator:tab\n{}", cards.concat()))),
            "LIVER=What makes bile? | PANCREAS=What makes insulin? | GLAND=What makes tears?"
        );
    }
}

#[test]
fn a_line_of_signs_is_no_definition() {
    let list = read("### Anvil\n@@\n\nIron is beaten on it.\n\n### Awl\n@@\n\nIt pricks holes.\n");
    assert_eq!(
        crate::summary(&list),
        "ANVIL=Iron is beaten on it. | AWL=It pricks holes."
    );
}
