//! Files past a limit are refused before they cost much.

use klique::wordlist::MAX_BYTES;

use crate::refusal;
use crate::workbooks::{archive, ods_of_xml, xlsx_cell, xlsx_of_xml};

#[test]
fn text_past_a_limit() {
    let cases = [
        ("a".repeat(MAX_BYTES + 1), "8 MiB"),
        ("a\n".repeat(200_001), "200000 lines"),
        ("A 1\n".repeat(100_001), "100000 entries"),
        ("a,".repeat(1_000_001), "1000000 fields"),
        (format!("ox\n{}", "a".repeat(201)), "line 2: the answer"),
        (
            format!("ox,Beast\nyak,{}", "Long ".repeat(500)),
            "line 2: the clue",
        ),
        (
            format!("word,clue{}\nox,Beast", ",x".repeat(300)),
            "256 columns",
        ),
    ];
    for (text, limit) in cases {
        let message = refusal(text);
        assert!(message.contains(limit), "{limit}: {message}");
    }
}

#[test]
fn a_table_of_nearly_too_many_columns_is_read() {
    let text = format!("word,clue{}\nox,Beast", ",x".repeat(200));
    let list = klique::wordlist::read(text.as_bytes(), &Default::default()).unwrap();
    let entries = list.entries().iter();
    assert!(
        entries
            .map(|entry| (entry.word(), entry.clue()))
            .eq([("OX", Some("Beast"))])
    );
}

#[test]
fn a_workbook_that_declares_gigabytes() {
    /// Where the unpacked size stands in an entry of a ZIP file's directory.
    const SIZE_OFFSET: usize = 24;
    let mut bytes = archive(&[("xl/workbook.xml", "<workbook/>")]);
    let entry = bytes
        .windows(4)
        .position(|mark| mark == b"PK\x01\x02")
        .unwrap();
    bytes[entry + SIZE_OFFSET..][..4].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    assert!(refusal(bytes).contains("more than 64 MiB"));
}

#[test]
fn an_xlsx_sheet_costs_what_it_holds_and_not_what_it_spans() {
    let corner = |number: u32| {
        format!(
            r#"<row r="{number}">{}</row>"#,
            xlsx_cell(&format!("XFD{number}"), "far")
        )
    };
    let sheet = |rows: String| {
        xlsx_of_xml(&[(
            "Wide",
            format!(r#"<dimension ref="A1:XFD1048576"/><sheetData>{rows}</sheetData>"#),
        )])
    };
    let near = format!(r#"<row r="1">{}</row>"#, xlsx_cell("A1", "near"));
    assert_eq!(refusal(sheet(near.clone())), "(read as NEAR)");
    assert!(refusal(sheet(near + &corner(1_048_576))).contains("256 columns"));
    assert!(refusal(sheet((1..100).map(corner).collect())).contains("1000000 fields"));
}

#[test]
fn an_ods_sheet_of_endless_repeats() {
    let sheet = |rows: u32, columns: u32, text: &str| {
        let cell = format!(
            r#"<table:table-cell table:number-columns-repeated="{columns}" office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        );
        ods_of_xml(&[(
            "Big",
            format!(
                r#"<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>"#
            ),
        )])
    };
    assert!(refusal(sheet(6000, 16_000, "ox")).contains("1000000 fields"));
    assert!(refusal(sheet(1000, 500, &"ox".repeat(5000))).contains("64 MiB"));
    assert!(refusal(sheet(u32::MAX, u32::MAX, r#"<text:s text:c="30000"/>"#)).contains("no words"));
}
