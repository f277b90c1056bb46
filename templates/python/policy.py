"""The my-policy policy for Foghorn. `wit/policy.wit` documents every type used here."""

import json

from wit_world import exports
from wit_world.imports.types import (
    Confidence,
    Finding,
    Interest,
    Manifest,
    Milestone,
    Release,
    Rule,
    Stage,
    Subject,
    SubjectKind,
    Test_Present,
    Timeline,
)

from crashes import report_crashes

ANNOTATION = "example.com/legacy"
# A JSON pointer writes a `/` inside a key as `~1`.
POINTER = "/metadata/annotations/" + ANNOTATION.replace("/", "~1")


def milestone(major: int, minor: int, stage: Stage) -> Milestone:
    """A step that has shipped and depends on no gate."""
    return Milestone(Release(major, minor), stage, gate=None, planned=False, effect=None)


OLD_ANNOTATION = Rule(
    id="old-annotation",
    summary=f"An object has the annotation {ANNOTATION}",
    manual=f"The platform stops reading `{ANNOTATION}` in 1.37. Use `example.com/current`.",
    sources=["https://example.com/platform/changes"],
    timeline=Timeline(
        product=None,
        milestones=[milestone(1, 35, Stage.DEPRECATED), milestone(1, 37, Stage.REMOVED)],
        effect="the platform ignores it",
        provisional=False,
    ),
    # Foghorn calls `evaluate` only for subjects that meet an interest.
    interests=[
        Interest(
            subject=SubjectKind.OBJECT,
            kinds=[],
            written_as=[],
            path=POINTER,
            test=Test_Present(),
            beside=None,
            outside_parts=False,
            timeline=None,
        )
    ],
)


def field(value: object, *keys: str) -> object:
    """The value under these keys, or None. A subject can have any shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


class Guest(exports.Guest):
    """What Foghorn calls. To refuse settings, raise `componentize_py_types.Err("why")`."""

    @report_crashes
    def describe(self, settings: str) -> Manifest:
        """Names the policy and lists its rules."""
        return Manifest(
            name="my-policy",
            version="0.1.0",
            knows=None,
            rules=[OLD_ANNOTATION],
            gates=[],
            products=[],
            reads=[],
        )

    @report_crashes
    def evaluate(self, subject: Subject, settings: str) -> list[Finding]:
        """Says what one subject uses. Foghorn decides what that means at each target."""
        if subject.kind != SubjectKind.OBJECT:
            return []
        if field(json.loads(subject.json), "metadata", "annotations", ANNOTATION) is None:
            return []
        return [
            Finding(
                rule=OLD_ANNOTATION.id,
                pointer=POINTER,
                excerpt=None,
                message=f"the annotation {ANNOTATION} is set",
                remedy="Use the annotation example.com/current.",
                confidence=Confidence.CERTAIN,
                fixes=[],
                timeline=None,
            )
        ]
