//! Writes the report as JUnit XML. Each finding that fails the run is a failure, and each
//! unreadable input is an error.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::assess::Report;
use crate::text::printable;

/// Replaces the characters that XML does not allow even when escaped: control characters, U+FFFE
/// and U+FFFF.
fn xml(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut suite = TestSuite::new("foghorn");
    for finding in &report.tally.findings {
        let place =
            finding.location().source().map(|source| format!(" ({source})")).unwrap_or_default();
        let detail =
            xml(&format!("{}: {}. {}", finding.level(), finding.message(), finding.remedy()));
        let mut case = TestCase::new(
            xml(&format!("{} {}{place}", finding.object(), finding.path())),
            TestCaseStatus::success(),
        );
        case.set_classname(finding.rule_id());
        if report.fail_on.is_reached_by(finding.level()) {
            case.status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            case.status
                .set_message(xml(&finding.message()))
                .set_type(finding.level().name())
                .set_description(detail);
        } else {
            case.set_system_out(detail);
        }
        suite.add_test_case(case);
    }
    for problem in &report.tally.problems {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(xml(&problem.message));
        suite.add_test_case(TestCase::new(
            xml(&problem.source.as_ref().map_or("input".into(), ToString::to_string)),
            status,
        ));
    }
    for line in super::summary::unjudged(report) {
        let mut status = match report.requires_all {
            true => TestCaseStatus::non_success(NonSuccessKind::Error),
            false => TestCaseStatus::skipped(),
        };
        status.set_message(xml(&line));
        suite.add_test_case(TestCase::new("not judged", status));
    }
    // Many CI systems treat a suite with no test cases as a failure.
    if suite.test_cases.is_empty() {
        suite.add_test_case(TestCase::new("no findings", TestCaseStatus::success()));
    }
    let notices = report.tally.notices.iter().map(|notice| xml(notice));
    suite.set_system_out(
        notices.chain([super::summary::closing(report)]).collect::<Vec<_>>().join("\n"),
    );
    let mut document = quick_junit::Report::new("foghorn");
    document.add_test_suite(suite);
    out.write_all(document.to_string().map_err(io::Error::other)?.as_bytes())
}
