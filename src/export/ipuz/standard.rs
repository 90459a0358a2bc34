//! Reads the standard fields of an ipuz crossword. Its texts are HTML.

use std::collections::{BTreeMap, BTreeSet};

use html5gum::Token;
use serde_json::Value;

use super::grid::{Grid, scalar};
use crate::export::Document;
use crate::export::crossword::{Position, mostly_right_to_left};
use crate::export::document::Contents;
use crate::export::escape::one_line;
use crate::html;
use crate::skeleton::{Direction, Layout, Place};

/// The fields that say something to the solver, and have no place in a document.
const NOT_KEPT: [&str; 6] = [
    "copyright",
    "publisher",
    "editor",
    "notes",
    "explanation",
    "zones",
];

/// What a solver sees of the puzzle, with its answers.
pub struct Sheet {
    pub title: Option<String>,
    pub author: Option<String>,
    /// The lines of the text above the puzzle, if we wrote it and so it lists words.
    pub word_notes: Vec<String>,
    /// What the lists of clues are called, where the file says.
    pub headings: BTreeMap<Direction, String>,
    pub layout: Layout,
    /// One for each of the layout's places.
    clues: Vec<Clue>,
    pub given: BTreeSet<Position>,
}

#[derive(Clone, Default)]
pub struct Clue {
    pub text: String,
    /// Like `3,5`, or empty.
    pub enumeration: String,
}

/// A clue as the file lists it.
struct Listed {
    direction: Direction,
    /// Its place in its list.
    index: usize,
    label: Option<String>,
    clue: Clue,
}

impl Sheet {
    pub fn words(&self) -> impl Iterator<Item = (&Place, &Clue)> + Clone {
        self.layout.places().iter().zip(&self.clues)
    }

    /// The document of these `contents`, in this sheet's layout if it has any words.
    pub fn lay_out(&self, contents: Contents) -> Result<Document, String> {
        let document = Document::from(contents);
        if self.layout.places().is_empty() {
            return Ok(document);
        }
        let laid_out = document.clone().with_layout(&self.layout);
        laid_out.map_err(|cause| match document.unused().first() {
            Some(unused) => format!("{cause}; {unused}"),
            None => cause.to_string(),
        })
    }
}

pub fn read(file: &Value) -> Result<Sheet, String> {
    let (listed, headings) = clues(&file["clues"])?;
    let grid = in_reading_order(Grid::read(file)?, &listed);
    let layout = grid.layout()?;
    let mut clues = vec![Clue::default(); layout.places().len()];
    for listed in listed {
        let places = layout.places().iter().zip(&mut clues);
        let mut places = places.filter(|(place, _)| place.direction() == listed.direction);
        let found = match listed.label.as_deref() {
            Some(label) => places.find(|(place, _)| grid.label(place) == Some(label)),
            None => places.nth(listed.index),
        };
        let (_, clue) = found.ok_or_else(|| {
            let label = listed.label.unwrap_or((listed.index + 1).to_string());
            format!(
                "the grid has no word for the clue {label} {:?}",
                listed.direction
            )
        })?;
        *clue = listed.clue;
    }
    let given = grid.squares.iter().filter(|(_, square)| square.is_given);
    let intro = file["intro"].as_str().filter(|_| is_ours(file));
    Ok(Sheet {
        title: file["title"].as_str().map(text_of),
        author: file["author"].as_str().map(text_of),
        word_notes: intro
            .iter()
            .flat_map(|intro| intro.split("<br>"))
            .map(text_of)
            .collect(),
        headings,
        given: given.map(|(&position, _)| position).collect(),
        layout,
        clues,
    })
}

/// A warning, if the file holds something that is lost when the puzzle is printed or saved here.
pub fn not_kept(file: &Value) -> Vec<String> {
    let is_set = |name: &&str| !file[*name].is_null() && file[*name] != "";
    let fields = NOT_KEPT
        .into_iter()
        .chain((!is_ours(file)).then_some("intro"));
    let mut lost: Vec<&str> = fields.filter(is_set).collect();
    let has = |lists: Vec<&Value>, field| {
        let mut items = lists.into_iter().filter_map(Value::as_array).flatten();
        items.any(|item| item.get(field).is_some())
    };
    let rows = file["puzzle"].as_array().into_iter().flatten();
    lost.extend(has(rows.collect(), "style").then_some("circles or colours of cells"));
    let lists = file["clues"]
        .as_object()
        .into_iter()
        .flat_map(|lists| lists.values());
    lost.extend(has(lists.collect(), "image").then_some("pictures in clues"));
    let warning = || format!("klique does not print or save its {}", lost.join(", "));
    (!lost.is_empty()).then(warning).into_iter().collect()
}

fn is_ours(file: &Value) -> bool {
    file["origin"] == "klique"
}

/// A grid in Hebrew may be stored as it is seen, or as it is read. Its numbers tell which.
fn in_reading_order(grid: Grid, listed: &[Listed]) -> Grid {
    let is_across = |direction| direction == Direction::Across;
    let across = listed.iter().filter(|listed| is_across(listed.direction));
    let labels: BTreeSet<&str> = across
        .filter_map(|listed| listed.label.as_deref())
        .collect();
    let numbered = |grid: &Grid| {
        let is_listed = |place: &&Place| grid.label(place).is_some_and(|it| labels.contains(it));
        let places = grid.places();
        let across = places.iter().filter(|place| is_across(place.direction()));
        across.filter(is_listed).count()
    };
    let mirrored = grid.mirrored();
    let is_right_to_left =
        mostly_right_to_left(grid.squares.values().map(|square| &*square.letter));
    if (numbered(&mirrored), is_right_to_left) > (numbered(&grid), false) {
        mirrored
    } else {
        grid
    }
}

fn clues(lists: &Value) -> Result<(Vec<Listed>, BTreeMap<Direction, String>), String> {
    let (mut listed, mut headings) = (Vec::new(), BTreeMap::new());
    for (name, list) in lists.as_object().into_iter().flatten() {
        let list = list
            .as_array()
            .ok_or(format!("the clues {name:?} are not a list"))?;
        let (way, heading) = name.split_once(':').unzip();
        let direction = match &*way.unwrap_or(name).to_lowercase() {
            "across" => Direction::Across,
            "down" => Direction::Down,
            _ if list.is_empty() => continue,
            _ => {
                return Err(format!(
                    "it has clues {name:?}, but here words go only across and down"
                ));
            }
        };
        headings.extend(heading.map(|heading| (direction, text_of(heading))));
        for (index, item) in list.iter().enumerate() {
            let (label, text) = match item {
                Value::Array(_) => (&item[0], &item[1]),
                Value::Object(_) => (
                    item.get("number").unwrap_or(&item["numbers"][0]),
                    &item["clue"],
                ),
                _ => (&Value::Null, item),
            };
            // An answer that goes on in other places, as in 1/5, has its clue at the first.
            let first = |label: String| label.split(['/', ',', '-', ' ']).next().map(str::to_owned);
            listed.push(Listed {
                direction,
                index,
                label: scalar(label).and_then(first),
                clue: Clue {
                    text: text_of(&scalar(text).unwrap_or_default()),
                    enumeration: scalar(&item["enumeration"]).unwrap_or_default(),
                },
            });
        }
    }
    Ok((listed, headings))
}

/// What a piece of HTML shows, on one line.
fn text_of(markup: &str) -> String {
    let piece = |token| match token {
        Token::String(text) => String::from_utf8_lossy(&text).into_owned(),
        Token::StartTag(tag) if matches!(&**tag.name, b"br" | b"p") => "\n".to_owned(),
        _ => String::new(),
    };
    one_line(&html::tokens(markup).map(piece).collect::<String>())
}
