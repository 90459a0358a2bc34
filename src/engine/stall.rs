//! Descriptions of suspended goals.

use std::any::type_name;
use std::borrow::Cow;
use std::fmt;
use std::panic::Location;

pub(super) type Site = &'static Location<'static>;

/// A goal that is waiting, as listed by [`suspended`](crate::suspended) and in a deadlock report.
#[derive(Clone, Debug)]
pub struct Suspended {
    name: Cow<'static, str>,
    site: Site,
    awaits: Vec<Awaited>,
}

impl Suspended {
    pub(super) fn new(name: Cow<'static, str>, site: Site, awaits: Vec<Awaited>) -> Self {
        Self { name, site, awaits }
    }

    /// The name that the goal was [given](crate::Goal::name), or else that of its future's type.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the goal was spawned.
    pub fn spawned_at(&self) -> &'static Location<'static> {
        self.site
    }

    /// What the goal waits for. Timers, sockets and other foreign futures do not appear.
    pub fn awaits(&self) -> &[Awaited] {
        &self.awaits
    }
}

impl fmt::Display for Suspended {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` (spawned at {}) awaits ", self.name, self.site)?;
        let Some((first, others)) = self.awaits.split_first() else {
            return f.write_str("something outside the engine");
        };
        write!(f, "{first}")?;
        others
            .iter()
            .try_for_each(|other| write!(f, ", and {other}"))
    }
}

/// One thing that a [`Suspended`] goal waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Awaited {
    kind: WaitKind,
    type_name: &'static str,
    site: Site,
}

/// The kinds of [`Awaited`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WaitKind {
    /// A variable to be bound: a reply or a goal's result, for example.
    Variable,
    /// The next message of a stream.
    Message,
    /// Room in a bounded stream, or demand for a message.
    Room,
    /// The receiver of a stream to be closed or dropped.
    Closing,
    /// The goals of a group to end.
    Group,
}

impl Awaited {
    pub(super) fn new<T>(kind: WaitKind, site: Site) -> Self {
        Self {
            kind,
            type_name: type_name::<T>(),
            site,
        }
    }

    /// What sort of wait this is.
    pub fn kind(&self) -> WaitKind {
        self.kind
    }

    /// Where the variable, stream or group was made.
    pub fn made_at(&self) -> &'static Location<'static> {
        self.site
    }
}

impl fmt::Display for Awaited {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            kind,
            type_name,
            site,
        } = self;
        match kind {
            WaitKind::Variable => write!(f, "the variable of `{type_name}`"),
            WaitKind::Message => write!(f, "a message on the stream of `{type_name}`"),
            WaitKind::Room => write!(f, "room in the stream of `{type_name}`"),
            WaitKind::Closing => write!(f, "the closing of the stream of `{type_name}`"),
            WaitKind::Group => write!(f, "the end of the group"),
        }?;
        write!(f, " made at {site}")
    }
}
