//! Replacements as commands for the programs that people replace with.

use super::adaptation::BOM;
use super::{Flavor, RenderedSubstitution};

/// What may stand around the parts of `s///`. None has a meaning in a regex or a replacement.
const DELIMITERS: &str = "/#,:;!%=_`";

/// A program that finds and replaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReplaceTool {
    /// GNU sed, from a POSIX shell.
    Sed,
    /// Vim and Neovim.
    Vim,
    /// The two boxes of VS Code's Replace.
    VsCode,
}

impl ReplaceTool {
    /// Every tool.
    pub const ALL: [Self; 3] = [Self::Sed, Self::Vim, Self::VsCode];

    /// The name that users give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sed => "sed",
            Self::Vim => "vim",
            Self::VsCode => "vscode",
        }
    }

    /// The flavor in which it takes its steps.
    pub fn flavor(self) -> Flavor {
        match self {
            Self::Sed => Flavor::PosixEre,
            Self::Vim => Flavor::Vim,
            Self::VsCode => Flavor::VsCodeSearch,
        }
    }

    /// What to type to apply `steps` in turn: one line for sed, one for each step in Vim, and two in VS Code.
    pub fn command(self, steps: &[RenderedSubstitution]) -> String {
        let each = |write: &dyn Fn(&RenderedSubstitution) -> String| steps.iter().map(write).collect::<Vec<_>>();
        match self {
            Self::Sed => Self::format_sed_command(steps, &vec![None; steps.len()]),
            Self::Vim => each(&|step| format!(":%{}e", self.substitute(step))).join("\n"),
            Self::VsCode => each(&|step| format!("{}\n{}", step.find, step.replace)).join("\n"),
        }
    }

    /// Returns the sed command for `steps`. Each skips the lines that match its entry of `exceptions`.
    pub(crate) fn format_sed_command(steps: &[RenderedSubstitution], exceptions: &[Option<String>]) -> String {
        let format_step = |(step, exception): (&RenderedSubstitution, &Option<String>)| {
            let address = exception.as_deref().map(|regex| format!("/{}/!", escape_slashes(regex)));
            address.unwrap_or_default() + &Self::Sed.substitute(step)
        };
        let commands: Vec<String> = steps.iter().zip(exceptions).map(format_step).collect();
        // A literal BOM is invisible, and would be lost when the command is copied.
        let script = commands.join("; ").replace(BOM, r"\xef\xbb\xbf");
        format!("sed -E '{}'", script.replace('\'', r"'\''"))
    }

    fn substitute(self, RenderedSubstitution { find, replace }: &RenderedSubstitution) -> String {
        match DELIMITERS.chars().find(|&c| !find.contains(c) && !replace.contains(c)) {
            Some(mark) => format!("s{mark}{find}{mark}{replace}{mark}g"),
            None => format!("s/{}/{}/g", escape_slashes(find), replace.replace('/', r"\/")),
        }
    }
}

/// In brackets both sed and Vim take a slash as it is, and a backslash for a member.
fn escape_slashes(regex: &str) -> String {
    super::protect::escape_if(regex, |piece| piece.c == '/' && !piece.in_class)
}
