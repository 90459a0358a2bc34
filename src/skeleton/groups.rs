//! Disjoint sets over `0..n`.

pub(super) struct Groups {
    parents: Vec<usize>,
}

impl Groups {
    pub(super) fn new(members: usize) -> Self {
        Self {
            parents: (0..members).collect(),
        }
    }

    /// The least member of the group.
    pub(super) fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    /// `members`, group by group.
    pub(super) fn split(&mut self, members: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.parents.len()];
        members.for_each(|member| groups[self.find(member)].push(member));
        groups.retain(|group| !group.is_empty());
        groups
    }

    /// Says whether the two were apart.
    pub(super) fn join(&mut self, one: usize, other: usize) -> bool {
        let (one, other) = (self.find(one), self.find(other));
        self.parents[one.max(other)] = one.min(other);
        one != other
    }
}
