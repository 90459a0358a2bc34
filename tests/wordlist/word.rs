//! Word documents, written here paragraph by paragraph.

use klique::wordlist::Format;

use crate::workbooks::archive;
use crate::{read, refusal, summary, warnings};

const BIRDS: &str = "WREN=It is tiny | BARNOWL=It hunts at night | SWIFT=It sleeps in the air";
const ENTRIES: [(&str, &str); 3] = [
    ("wren", "It is tiny"),
    ("barn owl", "It hunts at night"),
    ("swift", "It sleeps in the air"),
];

fn docx(body: &str) -> Vec<u8> {
    let link = |kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(
            r#"<Relationships><Relationship Id="a" Type="{kind}" Target="{target}"/></Relationships>"#
        )
    };
    // A German Word has its own ids for the usual styles.
    let styles = r#"<w:styles xmlns:w="w"><w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>
        <w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style></w:styles>"#;
    archive(&[
        ("_rels/.rels", &link("officeDocument", "word/document.xml")),
        (
            "word/_rels/document.xml.rels",
            &link("styles", "styles.xml"),
        ),
        ("word/styles.xml", styles),
        (
            "word/document.xml",
            &format!(r#"<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>"#),
        ),
    ])
}

fn run(format: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{format}</w:rPr><w:t>{text}</w:t></w:r>")
}

fn paragraph(format: &str, runs: &str) -> String {
    format!("<w:p><w:pPr>{format}</w:pPr>{runs}</w:p>")
}

fn plain(text: &str) -> String {
    paragraph("", &run("", text))
}

fn styled(style: &str, text: &str) -> String {
    paragraph(&format!(r#"<w:pStyle w:val="{style}"/>"#), &run("", text))
}

fn table(rows: &[&[&str]]) -> String {
    let cell = |text: &&str| {
        format!(
            "<w:tc>{}</w:tc>",
            String::from_iter(text.lines().map(plain))
        )
    };
    let row = |row: &&[&str]| format!("<w:tr>{}</w:tr>", String::from_iter(row.iter().map(cell)));
    format!("<w:tbl>{}</w:tbl>", String::from_iter(rows.iter().map(row)))
}

#[test]
fn paragraphs_in_their_usual_shapes() {
    const NUMBERED: &str = r#"<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>"#;
    const TAB_STOP: &str = r#"<w:tabs><w:tab w:val="left" w:pos="2000"/></w:tabs>"#;
    let shapes: [fn(&str, &str) -> String; 7] = [
        |word, clue| plain(&format!("{word} – {clue}")),
        |word, clue| paragraph(NUMBERED, &run("", &format!("{word}: {clue}"))),
        |word, clue| paragraph("", &(run("<w:b/>", word) + &run("", &format!(" {clue}")))),
        |word, clue| {
            paragraph(
                TAB_STOP,
                &(run("", word) + "<w:r><w:tab/></w:r>" + &run("", clue)),
            )
        },
        |word, clue| styled("berschrift2", word) + &plain(clue),
        |word, clue| paragraph("", &run("<w:b/>", word)) + &plain(clue),
        |word, clue| plain(word) + &plain(clue) + "<w:p/>",
    ];
    for shape in shapes {
        let body = ENTRIES.map(|(word, clue)| shape(word, clue)).concat();
        let list = read(docx(&(styled("Titel", "Birds") + &body)));
        assert_eq!((&*summary(&list), &*warnings(&list)), (BIRDS, ""), "{body}");
        assert_eq!(list.reading().title.as_deref(), Some("Birds"));
        assert_eq!(list.reading().format, Format::Docx);
    }
}

#[test]
fn tables_with_prose_round_them() {
    let prose = plain("Please learn all of these by Friday, and bring a pencil.");
    let rows: [&[&str]; 4] = [
        &["No.", "Definition", "Word"],
        &["1", "It is tiny", "wren"],
        &["2", "It hunts\nat night", "barn owl"],
        &["3", "It sleeps in the air", "swift"],
    ];
    let split = table(&rows[..2]) + &prose + &table(&[rows[0], rows[2], rows[3]]);
    for tables in [table(&rows), table(&rows[1..]), split] {
        let list = read(docx(&format!("{prose}{tables}")));
        assert_eq!(
            (&*summary(&list), &*warnings(&list)),
            (BIRDS, ""),
            "{tables}"
        );
        assert_eq!(list.reading().unused_lines[0], 1);
    }
}

#[test]
fn a_worksheet_s_directions_are_no_entry() {
    let top = plain("Name: ______ Date: ______") + &plain("Directions: Learn these by Friday.");
    let typed = ENTRIES.map(|(word, clue)| plain(&format!("{word}: {clue}")));
    let bold = ENTRIES.map(|(word, clue)| paragraph("", &(run("<w:b/>", word) + &run("", clue))));
    for body in [typed, bold] {
        assert_eq!(summary(&read(docx(&(top.clone() + &body.concat())))), BIRDS);
    }
}

#[test]
fn a_table_may_only_lay_out_a_list() {
    let list = read(docx(&table(&[&["wren\nbarn owl", "swift\nkite"]])));
    assert_eq!(summary(&list), "WREN | BARNOWL | SWIFT | KITE");
}

#[test]
fn text_is_what_the_page_shows() {
    let runs = [
        run("", "thou"),
        run("<w:i/>", "sand"),
        "<w:del><w:r><w:delText>s</w:delText></w:r></w:del>".into(),
        run("<w:vanish/>", " secret"),
        format!("<w:ins>{}</w:ins>", run("", ": Just 10")),
        run(r#"<w:vertAlign w:val="superscript"/>"#, "3"),
        "<w:r><w:instrText>PAGE</w:instrText></w:r>".into(),
        run(r#"<w:b w:val="0"/>"#, " &amp; no more"),
    ];
    let list = read(docx(
        &(paragraph("", &runs.concat()) + &plain("ten: One more than nine")),
    ));
    assert_eq!(
        summary(&list),
        "THOUSAND=Just 10³ & no more | TEN=One more than nine"
    );
    assert_eq!(list.entries()[0].enumeration(), "(8)");
}

#[test]
fn a_document_with_no_list_is_refused() {
    assert!(refusal(docx("")).contains("no words"));
    assert!(refusal(docx("<w:p><w:r></w:p>")).contains("not valid XML"));
    assert!(refusal(docx(&"<w:p/>".repeat(200_001))).contains("200000 lines"));
}

#[test]
fn a_part_of_speech_between_a_bold_term_and_its_meaning() {
    let entry = |(word, clue)| paragraph("", &run("<w:b/>", word)) + &plain("noun") + &plain(clue);
    assert_eq!(summary(&read(docx(&ENTRIES.map(entry).concat()))), BIRDS);
}
