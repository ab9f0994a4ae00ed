//! Runs the engine drivers in `drivers/`, which `benches/scoreboard/dialects.py` also uses.
//!
//! A `find` driver reads a regex after the digit of its group, then its input lines, each after a space. For each input
//! line it prints one line: the matches, each followed by U+0001. Warnings and compilation errors go to stderr.

use std::path::Path;
use std::process::Output;

use crate::programs::run;

/// Defines one test per row, which calls the module's `check_driver` with the row's flavor and arguments.
macro_rules! drivers {
    ($($name:ident: $flavor:ident, $($argument:literal),+;)*) => {$(
        #[test]
        fn $name() {
            check_driver(Flavor::$flavor, $($argument),+);
        }
    )*};
}
pub(crate) use drivers;

/// Runs the space-separated `command` in `drivers/` on `input`. Returns `None` if its program is not installed.
pub fn run_driver(command: &str, input: &str) -> Option<Output> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/dialects/drivers");
    run(&command.split(' ').collect::<Vec<_>>(), &directory, input)
}
