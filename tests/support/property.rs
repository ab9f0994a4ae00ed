//! The `proptest` configuration of all property tests.

use proptest::test_runner::{Config, RngSeed};

/// Returns a deterministic configuration for `case_count` cases, without failure files.
/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override it.
pub fn create_config(case_count: u32) -> Config {
    let config =
        Config { cases: case_count, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    proptest::test_runner::contextualize_config(config)
}
