//! The ZIP archive that an Office file is.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use super::xml::{self, Node, get};
use crate::wordlist::{Error, MAX_UNPACKED_MIB, at_most};

pub struct Archive<'a>(zip::ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    /// Refuses an archive that unpacks to more than the limit.
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut total = 0;
        for index in 0..archive.len() {
            // The declared size refuses an honest giant at once, and unpacking catches the others.
            let part = archive.by_index(index).map_err(damaged)?;
            check_unpacked(part.size())?;
            let mut part = part.take(((MAX_UNPACKED_MIB as u64) << 20) + 1);
            total += io::copy(&mut part, &mut io::sink()).map_err(damaged)?;
            check_unpacked(total)?;
        }
        Ok(Self(archive))
    }

    /// The text of a part. One that is missing is an empty element.
    pub fn xml(&mut self, name: &str) -> Result<String, Error> {
        let text = self.0.by_name(name).map(io::read_to_string);
        text.unwrap_or(Ok("<none/>".into())).map_err(damaged)
    }

    /// The name of the part that `from` links to with this id, or with a type that ends so.
    pub fn linked(&mut self, from: &str, link: &str) -> Result<String, Error> {
        let (folder, file) = from.split_at(from.rfind('/').map_or(0, |slash| slash + 1));
        let links = self.xml(&format!("{folder}_rels/{file}.rels"))?;
        let links = xml::parse(&links)?;
        let kind = format!("/{link}");
        let is_meant = |&it: &Node| get(it, "Id") == link || get(it, "Type").ends_with(&kind);
        let found = links.descendants().find(is_meant);
        let target = found.map_or("/", |it| get(it, "Target"));
        Ok((target.strip_prefix('/')).map_or(folder.to_owned() + target, String::from))
    }
}

pub fn damaged(cause: impl Display) -> Error {
    let cause = cause.to_string().replace(char::is_control, " ");
    Error::new(format!("the file is damaged and cannot be read: {cause}"))
}

pub fn check_unpacked(bytes: u64) -> Result<(), Error> {
    let mebibytes = bytes.div_ceil(1 << 20).try_into().unwrap_or(usize::MAX);
    at_most(mebibytes, MAX_UNPACKED_MIB, "MiB when it is unpacked")
}
