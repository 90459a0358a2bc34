//! XML as a run of tags and texts, for the formats that are written in it.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::wordlist::Error;

pub enum Node<'a> {
    Open(Tag<'a>),
    Close(String),
    Text(String),
}

pub struct Tag<'a>(BytesStart<'a>);

impl Tag<'_> {
    /// With its prefix, as in `w:p`.
    pub fn name(&self) -> &str {
        self.0.name().0
    }

    /// The attribute that has this name after any prefix. It is empty if it is missing.
    pub fn get(&self, name: &str) -> String {
        let mut all = self.0.attributes();
        let mut all = all.with_checks(false).flatten();
        let found = all.find(|it| it.key.0.rsplit(':').next() == Some(name));
        let text = found.and_then(|found| unescape(&found.value).ok().map(String::from));
        text.unwrap_or_default()
    }
}

pub struct Xml<'a> {
    reader: quick_xml::Reader<&'a [u8]>,
    /// Where the last node ended, not counting what was skipped.
    pub line: usize,
}

impl<'a> Xml<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut reader = quick_xml::Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self { reader, line: 1 }
    }

    pub fn next(&mut self) -> Result<Option<Node<'a>>, Error> {
        let (before, event) = (*self.reader.get_ref(), self.reader.read_event());
        let read = &before[..before.len() - self.reader.get_ref().len()];
        self.line += read.iter().filter(|&&byte| byte == b'\n').count();
        let node = match event.map_err(|cause| self.invalid(cause))? {
            Event::Start(tag) => Node::Open(Tag(tag)),
            Event::End(tag) => Node::Close(tag.name().0.into()),
            Event::Text(text) => Node::Text(String::from(&*text)),
            Event::CData(text) => Node::Text(String::from(&*text)),
            // An entity of HTML, such as `&nbsp;`, stays as it is.
            Event::GeneralRef(name) => {
                let entity = format!("&{};", &*name);
                Node::Text(unescape(&entity).map_or(entity.clone(), String::from))
            }
            Event::Eof => return Ok(None),
            _ => Node::Text(String::new()),
        };
        Ok(Some(node))
    }

    /// The next node inside an element, until that ends.
    pub fn inside(&mut self, parent: &Tag) -> Result<Option<Node<'a>>, Error> {
        let node = self.next()?.ok_or_else(|| self.invalid("it is cut off"))?;
        Ok(Some(node).filter(|it| !matches!(it, Node::Close(name) if name == parent.name())))
    }

    /// The rest of an element: its text unescaped, and the tags in it as they stand.
    pub fn markup(&mut self, parent: &Tag) -> Result<String, Error> {
        let mut markup = String::new();
        while let Some(node) = self.inside(parent)? {
            markup += &match node {
                Node::Open(tag) => format!("<{}>", &*tag.0),
                Node::Close(name) => format!("</{name}>"),
                Node::Text(text) => text,
            };
        }
        Ok(markup)
    }

    pub fn skip(&mut self, tag: &Tag) -> Result<(), Error> {
        let end = self.reader.read_to_end(tag.0.name());
        end.map(drop).map_err(|cause| self.invalid(cause))
    }

    /// The next element that has this name after any prefix.
    pub fn find(&mut self, name: &str) -> Result<Option<Tag<'a>>, Error> {
        while let Some(node) = self.next()? {
            if let Node::Open(tag) = node
                && tag.name().rsplit(':').next() == Some(name)
            {
                return Ok(Some(tag));
            }
        }
        Ok(None)
    }

    fn invalid(&self, cause: impl ToString) -> Error {
        let cause = format!("not valid XML: {}", cause.to_string().escape_debug());
        Error::at(self.line, cause)
    }
}
