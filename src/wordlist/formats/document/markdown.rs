//! Markdown, as an outline.

use pulldown_cmark::{Event, Options as Extensions, Parser, Tag, TagEnd};

use super::{Outline, blocks::HEADINGS, glossary};
use crate::wordlist::{Error, MAX_FIELDS, Options, at_most, shape::share};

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
    let is_mostly_items = || share(lines(), |line| line.starts_with("- ")) > 0.5;
    is_mostly_bold && !options.is_named(&["csv", "tsv"])
        || text.contains("\n## ") && is_mostly_items()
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
        for (event, range) in Parser::new_ext(text, extensions).into_offset_iter() {
            outline.line = 1 + line_ends.partition_point(|&end| end < range.start);
            let opens_item = outline.is_at_start() && open.last() == Some(&"li");
            match event {
                Event::Start(Tag::HtmlBlock) => outline.html(&text[range]),
                Event::Start(tag) => {
                    open.push(html_name(&tag, opens_item));
                    outline.tag(open[open.len() - 1], true);
                    // Short rows are filled out, so cells may outnumber the marks.
                    cells += usize::from(tag == Tag::TableCell);
                    at_most(cells, MAX_FIELDS, "fields")?;
                }
                Event::End(TagEnd::HtmlBlock) => outline.tag("p", false),
                Event::End(_) => outline.tag(open.pop().unwrap_or_default(), false),
                Event::Code(code) if outline.is_at_start() => {
                    outline.tag("b", true);
                    outline.push(&code);
                    outline.tag("b", false);
                }
                // A block of code has several lines.
                Event::Text(shown) | Event::Code(shown) => {
                    for (index, line) in shown.split('\n').enumerate() {
                        if index > 0 {
                            outline.line += 1;
                            outline.tag("br", true);
                        }
                        outline.push(line);
                    }
                }
                Event::InlineHtml(tag) => outline.html(&tag),
                Event::SoftBreak | Event::HardBreak => outline.tag("br", true),
                _ => {}
            }
        }
        Ok(outline)
    }
}

/// A picture, the front matter and a link of the contents are as hidden as a script is.
fn html_name(tag: &Tag, opens_item: bool) -> &'static str {
    match tag {
        Tag::Image { .. } | Tag::MetadataBlock(_) => "script",
        Tag::Link { dest_url, .. } if dest_url.starts_with('#') && opens_item => "script",
        Tag::Heading { level, .. } => HEADINGS[*level as usize - 1],
        Tag::Paragraph | Tag::CodeBlock(_) | Tag::DefinitionListDefinition => "p",
        Tag::DefinitionListTitle => "dt",
        Tag::List(_) => "ul",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => "td",
        Tag::Strong => "b",
        _ => "",
    }
}
