//! Measures one cell of the table: the best of many short samples.

use std::time::{Duration, Instant};

use crate::allocations;

/// A sample is about this long, so that most fit between two interruptions.
const SAMPLE: Duration = Duration::from_micros(300);

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub enum Reading {
    Time {
        nanos: f64,
        allocations: f64,
    },
    /// A time that was not taken by sampling, so its allocations are unknown.
    Span(f64),
    Bytes(f64),
}

impl Reading {
    pub fn amount(self) -> f64 {
        match self {
            Self::Time { nanos: amount, .. } | Self::Span(amount) | Self::Bytes(amount) => amount,
        }
    }
}

pub struct Meter {
    budget: Duration,
    started: Option<Instant>,
    samples: u32,
    pub reading: Option<Reading>,
}

impl Meter {
    pub fn new(budget: Duration) -> Self {
        Self {
            budget,
            started: None,
            samples: 0,
            reading: None,
        }
    }

    /// Whether the time for this cell has yet to run out.
    pub fn wants_time(&mut self) -> bool {
        self.started.get_or_insert_with(Instant::now).elapsed() < self.budget
    }

    /// Whether to take another sample.
    pub fn wants_more(&mut self) -> bool {
        self.wants_time() || self.samples < 3
    }

    /// Takes one sample of `body`, which does `operations` operations.
    #[inline(always)]
    pub fn sample(&mut self, operations: u64, body: impl FnOnce()) -> Duration {
        let (before, start) = (allocations::count(), Instant::now());
        body();
        let elapsed = start.elapsed();
        let mut nanos = elapsed.as_nanos() as f64 / operations as f64;
        let mut allocations = (allocations::count() - before) as f64 / operations as f64;
        if let Some(Reading::Time {
            nanos: best,
            allocations: fewest,
        }) = self.reading
        {
            (nanos, allocations) = (nanos.min(best), allocations.min(fewest));
        }
        self.reading = Some(Reading::Time { nanos, allocations });
        self.samples += 1;
        elapsed
    }

    /// Times `operation`, which gets a count from 1, and returns how often it ran.
    #[inline(never)]
    pub fn repeat(&mut self, mut operation: impl FnMut(u64)) -> u64 {
        let (mut done, mut size, mut is_sized) = (0, 1, false);
        while self.wants_more() || !is_sized {
            let elapsed = self.sample(size, || {
                (done + 1..done + 1 + size).for_each(&mut operation)
            });
            done += size;
            // Short samples only find the size: a lucky one would hide a cost that comes now and then.
            if !is_sized {
                is_sized = elapsed >= SAMPLE && done > 1;
                size *= if is_sized || done == 1 { 1 } else { 2 };
                (self.reading, self.samples) = (None, 0);
            }
        }
        done
    }

    pub fn time(&mut self, time: Duration) {
        self.reading = Some(Reading::Span(time.as_nanos() as f64));
    }

    pub fn bytes(&mut self, bytes: f64) {
        self.reading = Some(Reading::Bytes(bytes));
    }
}
