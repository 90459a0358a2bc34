//! Workbooks, written here part by part.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::{read, read_with, refusal, summary, try_read, warnings};

/// The rows of a sheet, with `|` between cells.
type Sheet<'a> = (&'a str, &'a [&'a str]);

pub fn archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(
            *name,
            SimpleFileOptions::default().compression_level(Some(1)),
        )
        .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// An xlsx file, from each sheet's name and the XML inside its `worksheet`.
pub fn xlsx_of_xml(sheets: &[(&str, String)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let (mut names, mut links, mut parts) = (String::new(), String::new(), Vec::new());
    for (id, (name, xml)) in sheets.iter().enumerate() {
        names += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="s{id}"/>"#);
        links += &format!(
            r#"<Relationship Id="s{id}" Type="{RELATIONS}/worksheet" Target="worksheets/{id}.xml"/>"#
        );
        parts.push((
            format!("xl/worksheets/{id}.xml"),
            format!("<worksheet>{xml}</worksheet>"),
        ));
    }
    let root = format!(
        r#"<Relationship Id="w" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>"#
    );
    parts.extend([
        (
            "_rels/.rels".into(),
            format!("<Relationships>{root}</Relationships>"),
        ),
        (
            "xl/_rels/workbook.xml.rels".into(),
            format!("<Relationships>{links}</Relationships>"),
        ),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{names}</sheets></workbook>"#),
        ),
    ]);
    archive(
        &parts
            .iter()
            .map(|(name, xml)| (&**name, &**xml))
            .collect::<Vec<_>>(),
    )
}

pub fn xlsx_cell(place: &str, text: &str) -> String {
    match text.parse::<f64>() {
        Ok(_) => format!(r#"<c r="{place}"><v>{text}</v></c>"#),
        Err(_) => format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#),
    }
}

fn xlsx(sheets: &[Sheet]) -> Vec<u8> {
    let row = |(row, number): (&&str, u32)| {
        let cells = row
            .split('|')
            .zip('A'..)
            .map(|(text, column)| xlsx_cell(&format!("{column}{number}"), text));
        format!(r#"<row r="{number}">{}</row>"#, cells.collect::<String>())
    };
    let data = |rows: &[&str]| {
        format!(
            "<sheetData>{}</sheetData>",
            rows.iter().zip(1..).map(row).collect::<String>()
        )
    };
    xlsx_of_xml(
        &sheets
            .iter()
            .map(|&(name, rows)| (name, data(rows)))
            .collect::<Vec<_>>(),
    )
}

/// An ods file, from each sheet's name and the XML of its rows.
pub fn ods_of_xml(sheets: &[(&str, String)]) -> Vec<u8> {
    let table = |(name, rows): &(&str, String)| {
        format!(r#"<table:table table:name="{name}">{rows}</table:table>"#)
    };
    let content = format!(
        r#"<office:spreadsheet xmlns:office="o" xmlns:table="ta" xmlns:text="te">{}</office:spreadsheet>"#,
        sheets.iter().map(table).collect::<String>()
    );
    archive(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ])
}

fn ods(sheets: &[Sheet]) -> Vec<u8> {
    // LibreOffice fills out the sheet like this.
    const PADDING: &str = r#"<table:table-row table:number-rows-repeated="1048000"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>"#;
    let cell = |text: &str| match text.parse::<f64>() {
        _ if text.is_empty() => "<table:table-cell/>".to_owned(),
        Ok(_) => format!(r#"<table:table-cell office:value-type="float" office:value="{text}"/>"#),
        Err(_) => format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        ),
    };
    let row = |row: &&str| {
        format!(
            "<table:table-row>{}</table:table-row>",
            row.split('|').map(cell).collect::<String>()
        )
    };
    ods_of_xml(
        &sheets
            .iter()
            .map(|&(name, rows)| (name, rows.iter().map(row).collect::<String>() + PADDING))
            .collect::<Vec<_>>(),
    )
}

type Writer = fn(&[Sheet]) -> Vec<u8>;

const WRITERS: [Writer; 2] = [xlsx, ods];

#[test]
fn a_sheet_is_read_like_any_table() {
    for write in WRITERS {
        let list = read(write(&[(
            "Rocks",
            &[
                "",
                "|Rock quiz",
                "|Clue|Points|Answer",
                "|Soft, white|3|chalk",
                "",
                "|Dark &amp; hard||basalt",
            ],
        )]));
        assert_eq!(summary(&list), "CHALK*3=Soft, white | BASALT=Dark & hard");
        assert_eq!(list.entries()[1].line(), 6);
        assert_eq!(list.reading().title.as_deref(), Some("Rock quiz"));
        assert_eq!(warnings(&list), "");
    }
}

#[test]
fn ods_text_is_read_without_a_type_and_without_its_notes() {
    let note = "<office:annotation><text:p>Check this</text:p></office:annotation>";
    let clue = "<text:p>Soft,<text:s/><text:span>white</text:span></text:p><text:p>rock</text:p>";
    let row = format!(
        "<table:table-row><table:table-cell>{note}<text:p>chalk</text:p></table:table-cell><table:table-cell>{clue}</table:table-cell></table:table-row>"
    );
    assert_eq!(
        summary(&read(ods_of_xml(&[("Rocks", row)]))),
        "CHALK=Soft, white rock"
    );
}

#[test]
fn a_sheet_of_one_column() {
    for write in WRITERS {
        let read_column = |rows| summary(&read(write(&[("Rocks", rows)])));
        assert_eq!(
            read_column(&["word", "chalk", "pumice stone"]),
            "CHALK | PUMICESTONE"
        );
        assert_eq!(
            read_column(&["chalk - White", "slate - Grey"]),
            "CHALK=White | SLATE=Grey"
        );
    }
}

#[test]
fn the_sheet_with_the_list_is_found_or_chosen() {
    for write in WRITERS {
        let bytes = write(&[
            (
                "Notes",
                &["Read this first", "Then this", "And this", "And this too"],
            ),
            ("Rocks", &["word|points", "chalk|2"]),
            ("Gems", &["word|points", "opal|5", "ruby|6"]),
        ]);
        assert_eq!(summary(&read(&bytes)), "CHALK*2");
        assert!(warnings(&read(&bytes)).contains("\"Gems\"; for another, --sheet"));
        for name in ["gems", "3"] {
            assert_eq!(
                summary(&read_with(&bytes, |options| options.sheet = Some(name.into()))),
                "OPAL*5 | RUBY*6"
            );
        }
        let missing = try_read(&bytes, |options| options.sheet = Some("Ores".into()));
        assert!(
            missing
                .unwrap_err()
                .to_string()
                .contains("no sheet \"Ores\"")
        );
    }
}

#[test]
fn hidden_rows_are_left_out_with_a_warning() {
    let rows = ["chalk", "slate", "flint", "shale"].into_iter().zip(1..);
    let xlsx_row = |(text, number): (&str, u32)| {
        let (cell, hidden) = (xlsx_cell(&format!("A{number}"), text), 1 - number % 2);
        format!(r#"<row r="{number}" hidden="{hidden}">{cell}</row>"#)
    };
    let ods_row = |(text, number): (&str, u32)| {
        let visibility = ["visible", "collapse", "visible", "filter"][number as usize - 1];
        format!(
            r#"<table:table-row table:visibility="{visibility}"><table:table-cell><text:p>{text}</text:p></table:table-cell></table:table-row>"#
        )
    };
    let data = format!(
        "<sheetData>{}</sheetData>",
        String::from_iter(rows.clone().map(xlsx_row))
    );
    for bytes in [
        xlsx_of_xml(&[("Rocks", data)]),
        ods_of_xml(&[("Rocks", rows.map(ods_row).collect())]),
    ] {
        let list = read(bytes);
        assert_eq!(summary(&list), "CHALK | FLINT");
        assert_eq!(
            warnings(&list),
            "line 2: left out \"slate\" since its row is hidden (and 1 more like it, on line 4)\n"
        );
    }
}

#[test]
fn other_archives_and_damaged_ones_are_refused() {
    assert!(refusal(archive(&[("notes.txt", "chalk")])).contains("a ZIP archive"));
    for write in WRITERS {
        let bytes = write(&[("Rocks", &["word|points", "chalk|soft"])]);
        assert!(refusal(&bytes).starts_with("line 2"));
        assert!(refusal(&bytes[..bytes.len() / 2]).contains("cannot be read"));
    }
}

/// Made by `soffice --headless --convert-to ods shown.fods`, and likewise for xlsx.
const SAVED_BY_LIBREOFFICE: [&[u8]; 2] = [
    include_bytes!("libreoffice/shown.ods"),
    include_bytes!("libreoffice/shown.xlsx"),
];

#[test]
fn a_workbook_gives_what_its_sheet_shows() {
    for bytes in SAVED_BY_LIBREOFFICE {
        let list = read(bytes);
        assert_eq!(
            summary(&list),
            "HALF*1000=50% | BOND=007 | DOLLAR=$1.00 | CHRISTMAS=December 25 | NINE=9:00 | QUARTER=1/4 | CAT=It purrs | SIX=6"
        );
        assert_eq!(list.warnings().len(), 1, "{}", warnings(&list));
        assert!(warnings(&list).contains("left out \"German\";"));
        let hidden = read_with(bytes, |options| options.sheet = Some("Old".into()));
        assert_eq!(summary(&hidden), "SECRET=Not for the class");
    }
}

#[test]
fn a_cell_whose_shown_text_cannot_be_had_gets_a_warning() {
    let [ods, xlsx] = SAVED_BY_LIBREOFFICE
        .map(|bytes| read_with(bytes, |options| options.sheet = Some("German".into())));
    assert_eq!(summary(&ods), "WEIHNACHTEN=25. Dezember");
    assert!(
        warnings(&xlsx).contains("line 1: read a cell as \"25"),
        "{}",
        warnings(&xlsx)
    );
}
