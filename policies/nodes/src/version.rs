//! Parses the numbers at the start of a version, and ignores any vendor suffix.

use foghorn_sdk::Release;

/// Major, minor and patch. A missing number is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u16, pub u16, pub u16);

impl Version {
    /// Reads `v1.30.4-eks-a737599`, `5.15.0-1051-azure` or `7 (Core)`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix('v').unwrap_or(text);
        let digits = text.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
        let mut numbers = digits.split('.').map_while(|number| number.parse().ok());
        Some(Self(numbers.next()?, numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)))
    }

    /// Parses the version of a Kubernetes component. Rejects implausible numbers such as 0.0.0 and
    /// 1.2.0, which come from virtual kubelets and from unrelated programs with the same name.
    pub fn of_kubernetes(text: &str) -> Option<Self> {
        Self::parse(text).filter(|version| matches!(version, Self(1, 8..1000, _)))
    }

    /// The minor release, such as 1.30 for 1.30.4.
    pub fn release(self) -> Release {
        Release { major: self.0, minor: self.1 }
    }
}

#[cfg(test)]
mod tests {
    use super::Version;

    #[test]
    fn ignores_what_vendors_append() {
        assert_eq!(Version::parse("v1.30.4-eks-a737599"), Some(Version(1, 30, 4)));
        assert_eq!(Version::parse("v1.29.3+k3s1"), Some(Version(1, 29, 3)));
        assert_eq!(Version::parse("5.15.167.4-microsoft"), Some(Version(5, 15, 167)));
        assert_eq!(Version::parse("7 (Core)"), Some(Version(7, 0, 0)));
    }

    #[test]
    fn other_text_is_no_kubernetes_version() {
        for text in
            ["", "v", "fake", "é1.30", "v1", "v1.x", "v0.0.0", "1.2.0", "1.65535", "1.99999"]
        {
            assert_eq!(Version::of_kubernetes(text), None, "{text}");
        }
    }
}
