//! The data that the build script generates from the files in `data/`.

// The generated code names only the types that the data uses.
#[allow(unused_imports)]
use {
    crate::exposure::{Exposure, Sign},
    crate::fault::{Fault, Milestone},
    crate::fields::{Condition, Fields},
    crate::layout::Layout,
    crate::setting::Setting,
    crate::value_test::Test,
    foghorn_flags::Component,
    foghorn_sdk::{Impact, Release, Stage, SubjectKind},
};

include!(concat!(env!("OUT_DIR"), "/data.rs"));
