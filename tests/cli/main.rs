//! The command line, tested through the real binary.

mod common_options;
#[cfg(unix)]
mod docs;
mod explain;
mod fields;
mod fuzz;
mod groups;
mod infer;
mod input;
mod kind_entries;
mod kinds;
mod layouts;
mod limits;
mod preview;
mod printed;
#[cfg(target_os = "linux")]
mod printed_rules;
#[path = "../support/property.rs"]
mod property;
#[path = "../support/record_cases.rs"]
mod record_cases;
mod record_tables;
mod records;
mod repair;
mod replace;
mod replace_learning;
mod replace_records;
mod replace_review;
mod scan;
mod snapshots;
mod support;
mod table;
mod writing;
