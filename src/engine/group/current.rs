//! The group that the running code spawns into.

use super::Group;
use crate::engine::Error;
use crate::engine::kernel::job::{self, Header};
use crate::engine::kernel::sync::{Id, Local, OnDrop, per_thread};

per_thread! {
    /// A group that stands in for that of a goal, or of a thread with no goal, for a while.
    static ENTERED: Local<(Option<Id>, Group)> = Local::empty();
}

fn entered() -> Option<Group> {
    let own = |(goal, group): &mut (Option<Id>, Group)| {
        (*goal == job::with_running(Header::id)).then(|| group.clone())
    };
    ENTERED.with(|entered| entered.map(own))?
}

fn own_group(goal: &Header) -> Option<&Group> {
    Some(&goal.escort()?.membership.as_ref()?.group)
}

impl Group {
    pub(in crate::engine) fn current() -> Option<Self> {
        entered().or_else(|| job::with_running(|goal| own_group(goal).cloned())?)
    }

    /// `false` is certain, and `true` is not.
    #[inline]
    pub(in crate::engine) fn is_any_current() -> bool {
        ENTERED.with(Local::is_set)
            || job::with_running(|goal| own_group(goal).is_some()) == Some(true)
    }

    /// Runs `body` with `group`, if any, as the current one. It is lent, which costs less than a clone.
    #[inline]
    pub(in crate::engine) fn enter<R>(group: &mut Option<Self>, body: impl FnOnce() -> R) -> R {
        let _restore = group.take().map(|lent| {
            let own = (job::with_running(Header::id), lent);
            let mut outer = ENTERED.with(|entered| entered.replace(Some(own)));
            OnDrop(move || {
                *group = ENTERED
                    .with(|entered| entered.replace(outer.take()))
                    .map(|it| it.1)
            })
        });
        body()
    }

    /// Counts a failure as the running goal's. In a supervised run there is nobody to tell: the
    /// run's own code gets the error, and decides.
    pub(in crate::engine) fn fail_running(failure: &Error) {
        match entered() {
            Some(run) if run.is_run() => {}
            Some(group) => group.climb(failure, false, false),
            None => {
                job::with_running(|goal| {
                    goal.escort()
                        .into_iter()
                        .for_each(|it| it.fail(failure, false))
                });
            }
        }
    }
}
