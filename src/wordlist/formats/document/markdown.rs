//! Markdown, as an outline.

use pulldown_cmark::{Event, Options as Extensions, Parser, Tag};

use super::{Outline, glossary};
use crate::wordlist::{Error, MAX_FIELDS, Options, at_most};

/// By its name, or by the rule below the header of a table.
pub fn is_meant(text: &str, options: &Options) -> bool {
    let rule = regex!(r"^[-|: ]*(--|\|-\|)[-|: ]*$");
    let is_rule = |line: &str| line.contains('|') && rule.is_match(line);
    options.is_named(&["md", "markdown"])
        || text.lines().any(is_rule) && !options.is_named(&["yaml", "yml"])
}

/// In any list, `#` begins a comment and `-` is a bullet, so it takes more than those.
pub fn has_markup(text: &str, options: &Options) -> bool {
    /// Among more lines than this to each, a few that begin in bold are no sign of Markdown.
    const LINES_TO_TERMS: usize = 8;
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    let is_bold = |it: &&str| it.contains("**") && regex!(r"^([-+ .\d]|\* )*\*\*").is_match(it);
    let bold = lines().filter(is_bold).count();
    let has_terms = |outline: Outline| !glossary::take_terms(&mut outline.blocks()).is_empty();
    let is_glossary = || Outline::of_markdown(text).is_ok_and(has_terms);
    let is_mostly_bold = bold > 1 && bold * LINES_TO_TERMS >= lines().count();
    is_mostly_bold && !options.is_named(&["csv", "tsv"])
        || (text.contains("## ") || text.contains("\n: ")) && is_glossary()
}

impl Outline {
    pub fn of_markdown(text: &str) -> Result<Self, Error> {
        // Each of these may cost the parser a node.
        super::super::check_length(text, &['|', '*', '_', '[', '>', '<', '`', '-'])?;
        let extensions = Extensions::ENABLE_TABLES
            | Extensions::ENABLE_TASKLISTS
            | Extensions::ENABLE_HEADING_ATTRIBUTES
            | Extensions::ENABLE_DEFINITION_LIST
            | Extensions::ENABLE_YAML_STYLE_METADATA_BLOCKS;
        let line_ends: Vec<usize> = text.match_indices('\n').map(|(end, _)| end).collect();
        let (mut outline, mut open, mut cells) = (Self::default(), Vec::new(), 0);
        let mut hidden_until = 0;
        for (event, range) in Parser::new_ext(text, extensions).into_offset_iter() {
            outline.line = 1 + line_ends.partition_point(|&end| end < range.start);
            let opens_line = outline.is_at_start();
            let opens_item = opens_line && open.last() == Some(&"li");
            match event {
                Event::Start(tag) => {
                    let name = html_name(&tag, opens_item);
                    if tag == Tag::HtmlBlock {
                        outline.html(&text[range.clone()]);
                    }
                    hidden_until = hidden_until.max(name.map_or(range.end, |_| 0));
                    open.push(name.unwrap_or_default());
                    outline.open(name.unwrap_or_default());
                    // Short rows are filled out, so a table may have more cells than the text has marks.
                    cells += usize::from(name == Some("td"));
                    at_most(cells, MAX_FIELDS, "fields")?;
                }
                Event::End(_) => outline.close(open.pop().unwrap_or_default()),
                _ if range.start < hidden_until => {}
                Event::Code(code) if opens_line => {
                    outline.open("b");
                    outline.push(&code);
                    outline.close("b");
                }
                Event::Text(shown) | Event::Code(shown) => {
                    // A block of code has several lines.
                    for line in shown.split_inclusive('\n') {
                        outline.push(line.trim_end_matches('\n'));
                        if line.ends_with('\n') {
                            outline.line += 1;
                            outline.open("br");
                        }
                    }
                }
                Event::InlineHtml(tag) => outline.html(&tag),
                Event::SoftBreak | Event::HardBreak => outline.open("br"),
                _ => {}
            }
        }
        Ok(outline)
    }
}

/// What is hidden has no name: a picture, the front matter, or a link of the contents.
fn html_name(tag: &Tag, opens_item: bool) -> Option<&'static str> {
    Some(match tag {
        Tag::Image { .. } | Tag::MetadataBlock(_) => return None,
        Tag::Link { dest_url, .. } if dest_url.starts_with('#') && opens_item => return None,
        Tag::Heading { level, .. } => ["h1", "h2", "h3", "h4", "h5", "h6"][*level as usize - 1],
        Tag::Paragraph | Tag::CodeBlock(_) | Tag::DefinitionListDefinition => "p",
        Tag::DefinitionListTitle => "dt",
        Tag::List(_) => "ul",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => "td",
        Tag::Strong => "b",
        _ => "",
    })
}
