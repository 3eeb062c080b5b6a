//! Repeatable random input for property tests.

pub use fastrand::Rng;

/// Runs `property` on a fixed series of generators.
pub fn check(cases: u64, mut property: impl FnMut(&mut Rng)) {
    (0..cases).for_each(|seed| property(&mut Rng::with_seed(seed)));
}

/// Up to `most` of `pieces`, joined.
pub fn jumble(rng: &mut Rng, pieces: &[&str], most: usize) -> String {
    (0..rng.usize(..=most)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
}
