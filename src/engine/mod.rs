//! Variables, streams, mergers and the priority scheduler.
