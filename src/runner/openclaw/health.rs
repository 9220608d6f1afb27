//! Notices a runtime that has grown or slowed down.

use std::{collections::VecDeque, time::Duration};

use super::Retirement;

/// A gateway starts at about 1 GiB.
const MAX_RESIDENT_BYTES: u64 = 2 << 30;
/// Only the fastest of so many trials counts, which a busy machine hardly changes.
const WINDOW: usize = 25;
/// A slowdown smaller than this does not repay a boot.
const TOLERATED: Duration = Duration::from_millis(100);

#[derive(Debug, Default)]
pub struct Health {
    best: Option<Duration>,
    recent: VecDeque<Duration>,
}

impl Health {
    /// `lead_in` is the time from a trial's first turn to its first model call: OpenClaw's own
    /// work, which neither the case nor the model changes.
    pub fn note(&mut self, lead_in: Duration, resident_bytes: u64) -> Result<(), Retirement> {
        if resident_bytes > MAX_RESIDENT_BYTES {
            return Err(Retirement::Grew);
        }
        self.recent.push_back(lead_in);
        if self.recent.len() < WINDOW {
            return Ok(());
        }
        let fastest = self
            .recent
            .iter()
            .fold(lead_in, |fastest, &other| fastest.min(other));
        self.recent.pop_front();
        let best = self.best.map_or(fastest, |best| best.min(fastest));
        self.best = Some(best);
        if fastest > best * 2 + TOLERATED {
            Err(Retirement::Slowed)
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lasting_slowdown_retires_and_a_busy_machine_does_not() {
        let mut health = Health::default();
        let mut note = |millis| health.note(Duration::from_millis(millis), 1 << 30);
        assert!((0..200).all(|trial| note(if trial % 10 == 0 { 100 } else { 5000 }).is_ok()));
        assert_eq!(
            (0..WINDOW).find_map(|_| note(400).err()),
            Some(Retirement::Slowed)
        );
        assert_eq!(
            Health::default().note(Duration::ZERO, 3 << 30),
            Err(Retirement::Grew)
        );
    }
}
