//! The limits on one instance of a policy, and the errors that can end a call.

use std::time::Duration;

/// The CPU time that one call may use.
pub const CALL_TIME: Duration = Duration::from_secs(1);
/// The memory that one instance may use, counting all its memories and tables.
pub const MEMORY: usize = 64 << 20;

pub const NO_ADDRESS_SPACE: &str = "the system refused the 4 GiB of address space that each sandbox \
    reserves, though it uses little of it; lift the limit on virtual memory, as with `ulimit -v unlimited`";

/// The reason why a policy call gave no answer.
#[derive(Clone)]
pub enum Fault {
    /// The policy failed. The text is printed after the policy's name.
    Policy(String),
    /// Foghorn or the machine failed, and the policy is not to blame. The text is a whole sentence.
    Host(String),
}

impl From<String> for Fault {
    fn from(phrase: String) -> Self {
        Self::Policy(phrase)
    }
}
