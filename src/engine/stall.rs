//! Descriptions of suspended goals.

use std::any::type_name;

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};
use std::panic::Location;

use super::kernel::{Id, watch::Wait};
use super::{Name, Site};

/// A message shows this many goals, and this many further waits of each. The methods give them all.
const GOALS_SHOWN: usize = 20;
const WAITS_SHOWN: usize = 4;

/// A goal that is waiting, as listed by [`suspended`](crate::suspended) and in a deadlock report.
#[derive(Clone, Debug)]
pub struct Suspended {
    name: Name,
    site: Site,
    awaits: Vec<Awaited>,
}

impl Suspended {
    pub(super) fn new<'a>(name: Name, site: Site, waits: impl Iterator<Item = &'a Wait>) -> Self {
        let (mut seen, awaited) = (BTreeSet::new(), waits.map(|wait| wait.awaited));
        let awaits = Vec::from_iter(awaited.filter(|it| seen.insert((it.end, it.kind as u8))));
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

impl Display for Suspended {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "`{}` (spawned at {}) awaits ", self.name, self.site)?;
        let Some((first, others)) = self.awaits.split_first() else {
            return f.write_str("something outside the engine");
        };
        write!(f, "{first}")?;
        write_some(f, others, WAITS_SHOWN, ", and ")
    }
}

/// The report of an [`ErrorKind::Deadlock`](crate::ErrorKind::Deadlock).
#[derive(Clone, Debug)]
pub(super) struct Deadlock {
    pub goals: Vec<Suspended>,
    pub cycle: Vec<Suspended>,
    pub certain: bool,
    /// Whether other goals could still run.
    pub partial: bool,
}

impl Display for Deadlock {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(if self.certain { "" } else { "probable " })?;
        f.write_str(match self.partial {
            true => "deadlock: these goals wait for one another, while others run on",
            false => "deadlock: every goal in the scope is suspended",
        })?;
        write_some(f, &self.goals, GOALS_SHOWN, "\n  ")?;
        let Some(first) = self.cycle.first() else {
            return Ok(());
        };
        write!(f, "\ncycle: `{}`", first.name)?;
        let next = self.cycle.iter().skip(1).chain([first]);
        let names: Vec<_> = next.map(|goal| format!("`{}`", goal.name)).collect();
        write_some(f, &names, GOALS_SHOWN, " -> ")
    }
}

fn write_some(f: &mut Formatter, items: &[impl Display], most: usize, gap: &str) -> fmt::Result {
    for item in items.iter().take(most) {
        write!(f, "{gap}{item}")?;
    }
    match items.len().saturating_sub(most) {
        0 => Ok(()),
        hidden => write!(f, "{gap}{hidden} more"),
    }
}

/// One thing that a [`Suspended`] goal waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Awaited {
    kind: WaitKind,
    type_name: &'static str,
    site: Site,
    /// The end that has to act: a writer, a sender, a receiver or a group.
    pub(super) end: Id,
    /// The receiver, goal or group that this end is likely to be with. A reply slot is likely to be
    /// with the receiver that it was sent to.
    pub(super) holder: Option<Id>,
    /// That end was declared to be outside any closed scope.
    pub(super) outside: bool,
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
    /// The readers of a variable to be dropped.
    Unwanted,
}

impl Awaited {
    pub(super) fn new<T>(kind: WaitKind, site: Site, end: Id, outside: bool) -> Self {
        let is_own = matches!(kind, WaitKind::Room | WaitKind::Closing | WaitKind::Group);
        Self {
            kind,
            type_name: type_name::<T>(),
            site,
            end,
            holder: is_own.then_some(end),
            outside,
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

impl Display for Awaited {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (type_name, site) = (self.type_name, self.site);
        match self.kind {
            WaitKind::Variable => write!(f, "the variable of `{type_name}`"),
            WaitKind::Message => write!(f, "a message on the stream of `{type_name}`"),
            WaitKind::Room => write!(f, "room in the stream of `{type_name}`"),
            WaitKind::Closing => write!(f, "the closing of the stream of `{type_name}`"),
            WaitKind::Group => write!(f, "the end of the group"),
            WaitKind::Unwanted => write!(f, "the last reader of the variable of `{type_name}`"),
        }?;
        write!(f, " made at {site}")
    }
}
