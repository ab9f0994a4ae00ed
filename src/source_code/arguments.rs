//! A command's arguments, sorted into options and operands.

use super::words::ShellWord;

/// What one word is to its command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ArgumentRole<'a> {
    Option,
    /// The value of this option, which starts at this byte of the word.
    Value(&'a str, usize),
    /// The operand with this number, from 0.
    Operand(usize),
}

pub(super) struct Arguments<'a> {
    /// The names of the options, without hyphens.
    options: Vec<&'a str>,
    /// That of the word at the cursor.
    pub(super) role: ArgumentRole<'a>,
}

impl<'a> Arguments<'a> {
    /// Reads `words` as `getopt` does. `valued` names the options that take a value.
    pub(super) fn read(words: &'a [ShellWord], current: usize, valued: &str) -> Self {
        let takes_value = |name: &str| valued.split(' ').any(|it| it == name);
        let mut arguments = Self { options: Vec::new(), role: ArgumentRole::Option };
        let (mut awaited, mut operands, mut has_options) = (None, 0, true);
        for (index, word) in words.iter().map(|word| word.value.as_str()).enumerate() {
            let mut role = ArgumentRole::Option;
            if let Some(option) = awaited.take() {
                role = ArgumentRole::Value(option, 0);
            } else if word.is_empty() && index != current {
                // The suffix of BSD's `sed -i ''`.
            } else if !has_options || word.len() < 2 || !word.starts_with('-') {
                role = ArgumentRole::Operand(operands);
                operands += 1;
            } else if let Some(long) = word.strip_prefix("--") {
                let name = long.split('=').next().unwrap_or_default();
                arguments.options.push(name);
                has_options = !long.is_empty();
                match name.len() < long.len() {
                    true => role = ArgumentRole::Value(name, name.len() + 3),
                    false => awaited = takes_value(name).then_some(name),
                }
            } else {
                let letters = (1..word.len()).take_while(|&at| word.as_bytes()[at].is_ascii_alphanumeric());
                for (letter, end) in letters.map(|at| (&word[at..=at], at + 1)) {
                    arguments.options.push(letter);
                    if takes_value(letter) {
                        (role, awaited) = (ArgumentRole::Value(letter, end), (end == word.len()).then_some(letter));
                        role = if awaited.is_some() { ArgumentRole::Option } else { role };
                        break;
                    }
                }
            }
            arguments.role = if index == current { role } else { arguments.role };
        }
        arguments
    }

    /// Whether any of these options is given.
    pub(super) fn has(&self, names: &str) -> bool {
        names.split(' ').any(|name| self.options.contains(&name))
    }

    /// Where the pattern or script starts in the current word: it is the value of one of the options `names`, or
    /// else the first operand, unless one of `instead` is given.
    pub(super) fn script(&self, names: &str, instead: &str) -> Option<usize> {
        match self.role {
            ArgumentRole::Value(option, start) => names.split(' ').any(|name| name == option).then_some(start),
            ArgumentRole::Operand(0) if !self.has(names) && !self.has(instead) => Some(0),
            _ => None,
        }
    }
}
