//! Holds the library to its released interface, which `released.txt` lists an item a line.
//!
//!     api-check RUSTDOC_JSON            lists the interface, to record a release
//!     api-check RUSTDOC_JSON RELEASED   fails if a program written against RELEASED could break

use std::collections::BTreeSet;
use std::error::Error;
use std::{env, fs};

/// Lacking a trait, and having one that no program can rely on.
const NO_PROMISE: [&str; 4] = [
    " !core::",
    "::Drop for",
    "::Freeze for",
    "::UnsafeUnpin for",
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let rustdoc = arguments
        .next()
        .ok_or("usage: api-check RUSTDOC_JSON [RELEASED]")?;
    let current = list(&rustdoc)?;
    let Some(released) = arguments.next() else {
        current.iter().for_each(|item| println!("{item}"));
        return Ok(());
    };
    let released = fs::read_to_string(released)?
        .lines()
        .map(str::to_owned)
        .collect();
    let breaks = breaks(&released, &current);
    breaks.iter().for_each(|line| eprintln!("{line}"));
    match breaks.len() {
        0 => Ok(()),
        count => Err(format!("{count} changes break the released interface").into()),
    }
}

fn list(rustdoc: &str) -> Result<BTreeSet<String>, public_api::Error> {
    let api = public_api::Builder::from_rustdoc_json(rustdoc)
        .omit_blanket_impls(true)
        .build()?;
    // A trait's methods follow from its impl.
    let trait_impls: Vec<_> = api
        .items()
        .filter(|item| item.to_string().starts_with("impl") && item.to_string().contains(" for "))
        .map(|item| item.id())
        .collect();
    let is_trait_method = |item: &public_api::PublicItem| {
        item.to_string().starts_with("pub fn")
            && item.parent_id().is_some_and(|id| trait_impls.contains(&id))
    };
    Ok(api
        .items()
        .filter(|item| !is_trait_method(item))
        .map(ToString::to_string)
        .filter(|item| !NO_PROMISE.iter().any(|part| item.contains(part)))
        .collect())
}

fn breaks(released: &BTreeSet<String>, current: &BTreeSet<String>) -> Vec<String> {
    let exhaustive: Vec<String> = released
        .iter()
        .filter_map(|item| exhaustive_type(item))
        .collect();
    let has_members = |prefix: &str| released.iter().any(|item| item.starts_with(prefix));
    let gone = released
        .difference(current)
        .map(|item| format!("changed or removed: {item}"));
    let grown = current
        .difference(released)
        .filter(|item| {
            exhaustive
                .iter()
                .any(|prefix| item.starts_with(prefix) && has_members(prefix))
        })
        .map(|item| format!("added to an exhaustive type: {item}"));
    gone.chain(grown).collect()
}

/// How the lines of its variants or fields begin, if `item` is a type without `#[non_exhaustive]`.
fn exhaustive_type(item: &str) -> Option<String> {
    let declared = item
        .strip_prefix("pub enum ")
        .or_else(|| item.strip_prefix("pub struct "))?;
    Some(format!("pub {}::", declared.split(['<', '(', ' ']).next()?))
}

#[test]
fn only_what_could_break_a_program_is_a_break() {
    let items = |lines: &[&str]| lines.iter().map(|&line| line.to_owned()).collect();
    let released = [
        "pub enum k::Closed<T>",
        "pub k::Closed::A",
        "#[non_exhaustive] pub enum k::Open",
        "pub k::Open::A",
        "pub fn k::f(u8)",
    ];
    let with = |more| items(&[&released[..], &[more]].concat());
    for (current, count) in [
        (with("pub k::Open::B"), 0),
        (with("pub fn k::Closed::g()"), 0),
        (with("pub k::Closed::B"), 1),
        (items(&released[..4]), 1),
    ] {
        assert_eq!(
            breaks(&items(&released), &current).len(),
            count,
            "{current:?}"
        );
    }
}
