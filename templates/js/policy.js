// The my-policy policy for Foghorn. `wit/policy.wit` documents every type used here.

import { panicked } from "foghorn:policy/host@1.0.0";

/** @import { Finding, Manifest, Rule, Subject } from "foghorn:policy/types@1.0.0" */

const ANNOTATION = "example.com/legacy";
// A JSON pointer writes a `/` inside a key as `~1`.
const POINTER = `/metadata/annotations/${ANNOTATION.replaceAll("/", "~1")}`;

/** @type {Rule} */
const OLD_ANNOTATION = {
  id: "old-annotation",
  summary: `An object has the annotation ${ANNOTATION}`,
  manual: `The platform stops reading \`${ANNOTATION}\` in 1.37. Use \`example.com/current\`.`,
  sources: ["https://example.com/platform/changes"],
  timeline: {
    milestones: [
      { release: { major: 1, minor: 35 }, stage: "deprecated", planned: false },
      { release: { major: 1, minor: 37 }, stage: "removed", planned: false },
    ],
    effect: "the platform ignores it",
    provisional: false,
  },
  // Foghorn calls `evaluate` only for subjects that meet an interest.
  interests: [
    {
      subject: "object",
      kinds: [],
      writtenAs: [],
      path: POINTER,
      test: { tag: "present" },
      outsideParts: false,
    },
  ],
};

/**
 * Names the policy and lists its rules. To refuse settings, throw a string that says why.
 * @param {string} _settings JSON
 * @returns {Manifest}
 */
function describe(_settings) {
  return {
    name: "my-policy",
    version: "0.1.0",
    rules: [OLD_ANNOTATION],
    gates: [],
    products: [],
    reads: [],
  };
}

/**
 * Says what one subject uses. Foghorn decides what that means at each target.
 * @param {Subject} subject
 * @param {string} _settings JSON
 * @returns {Finding[]}
 */
function evaluate(subject, _settings) {
  if (subject.kind !== "object") return [];
  const value = JSON.parse(subject.json).metadata?.annotations?.[ANNOTATION];
  if (value === undefined || value === null) return [];
  return [
    {
      rule: OLD_ANNOTATION.id,
      pointer: POINTER,
      message: `the annotation ${ANNOTATION} is set`,
      remedy: "Use the annotation example.com/current.",
      confidence: "certain",
      fixes: [],
    },
  ];
}

/**
 * Tells Foghorn an uncaught exception's message and source line, or you would see only a trap.
 * @template {unknown[]} A
 * @template R
 * @param {(...args: A) => R} exported
 * @returns {(...args: A) => R}
 */
function reportCrashes(exported) {
  return (...args) => {
    try {
      return exported(...args);
    } catch (error) {
      // A thrown string is the contract's way to return an error.
      if (error instanceof Error) {
        const place = error.stack?.match(/[^/@\n]+:\d+:\d+$/m)?.[0] ?? "an unknown place";
        panicked(`threw ${error.name} at ${place}: ${error.message}`);
      }
      throw error;
    }
  };
}

/** @type {typeof import("foghorn:policy/guest@1.0.0")} */
export const guest = { describe: reportCrashes(describe), evaluate: reportCrashes(evaluate) };
