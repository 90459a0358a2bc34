//! The same list in the encodings that programs save.

use encoding_rs::Encoding;

use crate::{assert_read, assert_warned, read, read_with, refusal, summary, try_read, warnings};

#[test]
fn utf16_needs_its_mark_or_its_name() {
    for text in ["piña\tFruit\r\nuva\tGrape\r\n", "кот\nпёс", "fig"] {
        for (name, big_endian) in [("utf-16le", false), ("utf-16be", true)] {
            let bytes = |text: &str| -> Vec<u8> {
                let units = text.encode_utf16();
                let units = units.map(|unit| if big_endian { unit.swap_bytes() } else { unit });
                units.flat_map(u16::to_le_bytes).collect()
            };
            let marked = read(bytes(&format!("\u{feff}{text}")));
            let named = read_with(bytes(text), |options| options.encoding = Some(name.into()));
            assert_eq!(marked.entries(), read(text).entries(), "{name} {text:?}");
            assert_eq!(named.entries(), marked.entries(), "{name} {text:?}");
            let message = refusal(bytes(text));
            assert!(message.contains(&format!("--encoding {name}")), "{message}");
        }
    }
}

#[test]
fn legacy_encodings_are_detected_and_reported() {
    let lists = [
        ("windows-1252", "piña\nuva\n"),
        (
            "windows-1252",
            "œuf;Il sort d’une poule\ncrème;Du lait épais\n",
        ),
        ("windows-1252", "blåbær\nrødgrød\n"),
        ("windows-1252", "Käse\nSoße\nMüsli\n"),
        ("windows-1250", "żółw\nźrebię\nłabędź\ngęś\n"),
        ("windows-1250", "kočka\nkůň\nveverka\nježek\nmedvěd\n"),
        ("windows-1251", "кошка\nсобака\nлошадь\n"),
        ("windows-1253", "γάτα\nσκύλος\nάλογο\n"),
        ("windows-1254", "köpek\nkuş\nbalık\nkaplumbağa\n"),
        ("windows-1255", "חתול\nכלב\nסוס\nציפור\n"),
        ("windows-1256", "قطة\nكلب\nحصان\nالطائر\n"),
        ("Shift_JIS", "ねこ,猫\nいぬ,犬\nうま,馬\n"),
        ("GBK", "熊猫,黑白色的动物\n老虎,森林之王\n"),
        ("EUC-KR", "고양이\n강아지\n토끼\n"),
    ];
    for (name, text) in lists {
        let list = read(Encoding::for_label(name.as_bytes()).unwrap().encode(text).0);
        assert_eq!(list.entries(), read(text).entries(), "{name}");
        assert!(warnings(&list).contains("--encoding"), "{name}");
    }
}

#[test]
fn a_given_encoding_wins() {
    let list = read_with(b"\xe8aj", |options| {
        options.encoding = Some("windows-1250".into())
    });
    assert_eq!((summary(&list).as_str(), list.warnings().len()), ("ČAJ", 0));
    let unknown = try_read("tea", |options| options.encoding = Some("morse".into()));
    assert!(unknown.unwrap_err().to_string().contains("\"morse\""));
}

#[test]
fn what_is_not_text_is_refused() {
    let damaged = ["\u{feff}thé\ncafé\n".as_bytes(), b"cr\xe8me\n"].concat();
    assert!(refusal(damaged).starts_with("line 3: not valid UTF-8"));
    assert!(refusal("tea\nmi\0lk\nale\n").starts_with("line 2"));
    assert!(refusal("tea\nmilk\0\nale\n").contains("zero byte"));
    assert!(refusal("%PDF-1.7\n").contains("PDF"));
    assert!(refusal("{\\rtf1 tea}").contains("RTF"));
    assert!(refusal(b"\xd0\xcf\x11\xe0\xa1\xb1").contains("xlsx"));
}

#[test]
fn letters_lost_in_saving_are_pointed_out() {
    assert_warned(&[(
        "tea\nni?o\ncaf?",
        "TEA | NIO | CAF",
        "line 2: read \"ni?o\"",
    )]);
    assert_read(&[("hola\n¿qué?\nand you?", "HOLA | QUÉ | ANDYOU")]);
    assert!(
        refusal(b"caf\x8e,O\x9d on boit\r\x8el\x8fve,Il \x8etudie\r")
            .contains("--encoding macintosh")
    );
}
