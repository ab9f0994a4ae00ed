//! Each flavor and each source literal, in the real engine or language.

mod cases;
mod differential;
mod drivers;
mod engines;
mod literals;
mod places;
mod programs;
mod reading;
#[path = "../support/record_cases.rs"]
mod record_cases;
mod records;
mod reference;
mod refusals;
mod replacing;
mod safety;
mod selections;
mod spelling;
mod trees;
