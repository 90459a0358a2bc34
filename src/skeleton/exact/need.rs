//! What a bound is asked.

/// What the words yet to be placed must bring.
#[derive(Clone, Copy)]
pub(super) struct Need {
    pub(super) points: u64,
    /// The points, and the bonuses of the required words.
    pub(super) value: u64,
    /// The edges of the board that they must touch.
    pub(super) edges: u8,
}

impl Need {
    #[inline(always)]
    pub(super) fn is_met_by(self, value: u64, edges: u8) -> bool {
        value >= self.value && self.edges & !edges == 0
    }
}
