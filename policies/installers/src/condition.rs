//! Conditions that a row of `settings.tsv` places on the values around its field.

/// A condition on another value. A table writes it as `PATH`, `PATH=TEXT`, `PATH~TEXT` or
/// `PATH@18|19`. A leading `!` negates it, and spaces separate several conditions.
#[derive(Debug)]
pub struct Condition {
    /// The value's path. It starts at the root if it begins with `/`, and otherwise at the mapping
    /// that holds the field.
    pub path: &'static str,
    /// The test for the values at that path.
    pub test: Test,
    /// True if at least one value must pass the test, and false if none may.
    pub holds: bool,
}

/// The test of a [`Condition`].
#[derive(Debug)]
pub enum Test {
    /// It is anything but null.
    Present,
    /// It is this text, in any case.
    Is(&'static str),
    /// It contains this text.
    Contains(&'static str),
    /// It is a Terraform version constraint that stays within one of these major versions.
    Major(&'static [&'static str]),
}

impl Test {
    /// Whether a value passes, given its text, which is empty for a list or a mapping.
    pub fn passes(&self, text: &str) -> bool {
        match self {
            Self::Present => true,
            Self::Is(wanted) => text.eq_ignore_ascii_case(wanted),
            Self::Contains(wanted) => text.contains(wanted),
            Self::Major(majors) => {
                let version = text.trim_start_matches("~>").trim_start_matches(['=', ' ', 'v']);
                version.split('.').next().is_some_and(|major| majors.contains(&major))
            }
        }
    }
}
