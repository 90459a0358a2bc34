//! What the best word on an anchor gained in earlier layouts of a level.
//!
//! Layouts of a level share most of their anchors. Where even the best word that was seen on one
//! would hardly make the shortlist, its words need no look.

const SLOTS: usize = 1024;
/// A move that passes the bar by fewer corners than this is seldom worth making.
const MARGIN: f32 = 2.0;

pub(super) struct BestGains(Box<[(u32, f32); SLOTS]>);

impl BestGains {
    pub(super) fn new() -> Self {
        Self(Box::new([(0, f32::MIN); SLOTS]))
    }

    pub(super) fn clear(&mut self) {
        self.0.fill((0, f32::MIN));
    }

    /// Whether the anchor with this `key` is known, and no word on it came well above `needed`.
    #[inline(always)]
    pub(super) fn rule_out(&self, key: u32, needed: f32) -> bool {
        let (known, gain) = self.0[key as usize % SLOTS];
        known == key && gain < needed + MARGIN
    }

    #[inline(always)]
    pub(super) fn note(&mut self, key: u32, gain: f32) {
        let slot = &mut self.0[key as usize % SLOTS];
        *slot = (
            key,
            if slot.0 == key {
                slot.1.max(gain)
            } else {
                gain
            },
        );
    }
}
