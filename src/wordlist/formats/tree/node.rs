//! A value of JSON or YAML, and whether it is a list, an entry or a detail of one.

use std::{collections::BTreeSet, rc::Rc};

use crate::wordlist::guess::is_like_answer;
use crate::wordlist::names::{Kind, is_aside, name_of};
use crate::wordlist::shape::{is_number, share, word_count};

pub const ANSWER: &str = "answer";
pub const CLUE: &str = "clue";

/// The keys and texts of one entry. Those of a row have empty keys.
pub type Fields<'a> = Vec<(&'a str, &'a str)>;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    #[default]
    Text,
    Array,
    Object,
}

#[derive(Default)]
pub struct Node {
    pub line: usize,
    pub shape: Shape,
    /// Its key in an object. Equal keys are shared, so their count says how often one is used.
    pub key: Rc<str>,
    /// The kind of column that the key names.
    pub kind: Option<Kind>,
    pub text: String,
    pub children: Vec<Node>,
    /// It, or something inside it, is an entry that names its answer.
    pub has_entry: bool,
}

impl Node {
    pub fn new(line: usize, shape: Shape, text: &str) -> Self {
        let mut node = Self::default();
        (node.line, node.shape, node.text) = (line, shape, text.into());
        node
    }

    /// The text of a field. Of several clues, the first is read.
    pub fn text(&self) -> &str {
        let named = self.children.iter().find(|it| it.kind == Some(Kind::Clue));
        let is_free =
            |it: &&Self| matches!(it.kind, None | Some(Kind::Plain)) && !is_aside(&it.text);
        let first = named.or_else(|| self.children.iter().find(is_free));
        first.map_or(&self.text, Self::text)
    }

    /// The best names become [`ANSWER`] and [`CLUE`], so that all entries have each in one column.
    pub fn fields(&self) -> Fields<'_> {
        let is_part = |it: &&Self| it.shape == Shape::Object && !it.is_about_entry();
        let parts = self.children.iter().filter(is_part);
        let own = self.children.iter().filter(|it| !is_part(it));
        let nodes = Vec::from_iter(own.chain(parts.flat_map(|it| &it.children)));
        let mut fields = Vec::from_iter(nodes.iter().map(|it| (&*it.key, it.text())));
        for (kind, name) in [(Kind::Word, ANSWER), (Kind::Clue, CLUE)] {
            let named = (0..nodes.len()).filter(|&at| nodes[at].kind == Some(kind));
            let rank = |&at: &usize| (fields[at].1.is_empty(), name_of(fields[at].0));
            if let Some(best) = named.min_by(|a, b| rank(a).cmp(&rank(b))) {
                fields[best].0 = name;
            }
        }
        fields
    }

    fn is_flat(&self) -> bool {
        self.children.iter().all(|it| it.shape == Shape::Text)
    }

    pub fn is_flat_array(&self) -> bool {
        self.shape == Shape::Array && self.is_flat()
    }

    fn is_about_entry(&self) -> bool {
        matches!(self.kind, Some(Kind::Other | Kind::Note | Kind::Clue))
    }

    fn names_answer(&self) -> bool {
        let is_short = || word_count(&self.text) <= 4 && !is_number(&self.text);
        self.kind == Some(Kind::Word) && self.shape == Shape::Text && is_short()
    }

    /// Whether it is one entry, rather than a map in which `word` is one of the words.
    pub fn is_entry(&self) -> bool {
        let all = self.children.len();
        let named = self.children.iter().flat_map(|field| field.kind).count();
        (all == 1 || named > 1 && named * 3 > all) && self.children.iter().any(Self::names_answer)
    }

    /// Whether it has two texts that could be an answer and its clue.
    fn is_card(&self) -> bool {
        let sides = self.children.iter().filter_map(|it| match it.kind {
            Some(Kind::Other | Kind::Note) => None,
            Some(Kind::Word | Kind::Clue) => Some(it.text()),
            _ => Some(&it.text),
        });
        let is_side = |text: &&str| text.contains(char::is_alphabetic) && !is_aside(text);
        sides.filter(is_side).count() > 1
    }

    /// Whether it is a row, or the fields of one entry. The keys of fields are known or are used
    /// again, while those of a map are its words.
    pub fn is_record(&self) -> bool {
        /// Two maps of more words than this may share their keys, as translations do.
        const KEYS_PER_USE: usize = 8;
        let (all, mut fields) = (self.children.len(), self.children.iter());
        let is_field = |it: &Self| {
            let uses = Rc::strong_count(&it.key) + usize::from(it.kind.is_some());
            uses > 1 && uses + all > 3 && uses * KEYS_PER_USE > all && !is_number(&it.key)
        };
        let is_card = self.is_card();
        let is_detail = |it: &Self| match it.kind {
            _ if it.is_about_entry() => !it.has_entry,
            _ if !it.is_list() => true,
            Some(Kind::Word) => false,
            kind => it.is_flat() && (is_card || kind == Some(Kind::Plain)),
        };
        match self.shape {
            Shape::Text => false,
            Shape::Array => all > 0 && fields.all(|it| it.shape != Shape::Object && !it.is_list()),
            _ if share(&self.children, is_field) <= 0.5 => self.is_entry(),
            _ if fields.clone().any(Self::names_answer) => true,
            _ => fields.clone().filter(|it| it.has_entry).count() < 2 && fields.all(is_detail),
        }
    }

    /// Whether a field holds entries, rather than the details or the clues of its key.
    fn is_list(&self) -> bool {
        let is_clue = |it: &Self| it.kind == Some(Kind::Clue) && it.is_flat();
        let is_item = |it: &Self| match it.shape {
            Shape::Text => word_count(&it.text) <= 2 && is_like_answer(&it.text),
            _ => it.is_card() || !it.children.iter().any(is_clue),
        };
        match self.shape {
            Shape::Text => false,
            Shape::Array => self.is_named_list() || share(&self.children, is_item) > 0.5,
            Shape::Object => !self.children.is_empty() && !self.is_record(),
        }
    }

    fn is_named_list(&self) -> bool {
        self.has_entry || self.kind == Some(Kind::Word)
    }

    fn size(&self) -> usize {
        self.children.iter().map(Self::size).sum::<usize>().max(1)
    }

    /// The places of the fields that are lists. Beside one that names its answers the others are
    /// only labels, and many keys with a word or two each are words with their translations.
    pub fn lists(&self) -> BTreeSet<usize> {
        let fields = &self.children;
        let mut lists = BTreeSet::from_iter((0..fields.len()).filter(|&at| fields[at].is_list()));
        let has_named = lists.iter().any(|&at| fields[at].is_named_list());
        lists.retain(|&at| fields[at].is_named_list() || !has_named);
        let size = |it: &Self| {
            if it.is_flat_array() {
                it.size()
            } else {
                3 * it.size()
            }
        };
        let listed: usize = lists.iter().map(|&at| size(&fields[at])).sum();
        let words = fields.iter().filter(|it| it.kind.is_none()).count();
        let most_labels = if has_named { 20 } else { 2 };
        let are_single = listed == lists.len() && listed * 2 > fields.len() && !has_named;
        lists.retain(|_| !are_single && words <= most_labels + listed / 3);
        lists
    }
}
