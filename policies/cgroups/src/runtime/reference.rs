//! Finds language runtimes in an image's name and tag.

use foghorn_sdk::ImageRef;

use super::sign::{Sign, after};
use super::{Fault, Found};

/// Words in a repository path that suggest a mirror of Docker Hub.
const MIRRORS: [&str; 6] = ["hub", "mirror", "proxy", "cache", "remote", "base"];
/// Words that name the base system in the tags of Docker's official images, as in `node:18-alpine`.
const VARIANTS: [&str; 7] =
    ["alpine", "slim", "jessie", "stretch", "buster", "bullseye", "bookworm"];
const WINDOWS: [&str; 2] = ["nanoserver", "windowsservercore"];

/// Returns the runtimes that an image reference shows, the most reliable first.
pub fn runtimes(reference: &str) -> Vec<Found> {
    let reference = reference.to_ascii_lowercase();
    let image = ImageRef::parse(&reference);
    let tag = image.tag.unwrap_or_default();
    if WINDOWS.iter().any(|word| tag.contains(word)) {
        return Vec::new();
    }
    let named = format!("/{}:{tag}", image.repository());
    let by_name = |(text, sign): (&str, Sign)| {
        let (before, rest) = named.rsplit_once(text).filter(|(before, _)| before.ends_with('/'))?;
        let starts_with_vendors_number =
            sign.runtime.is_java() && sign.read(rest, &named).is_none();
        let mut found = match starts_with_vendors_number {
            true => sign.read_word(rest, &named)?,
            false => sign.read(rest, &named)?,
        };
        let origin = Origin::of(image, before.trim_matches('/'));
        let last = sign.last_builds().find(|last| last.refines(&found.version));
        found.version = last.filter(|_| origin != Origin::Other).unwrap_or(found.version);
        Some((found, origin))
    };
    let is_official = |(found, origin): &(Found, Origin)| match origin {
        Origin::Library => !(1..4).contains(&found.version.major()),
        Origin::Mirror => found.is_plausible(),
        Origin::Other => found.is_plausible() && VARIANTS.iter().any(|word| tag.contains(word)),
    };
    let official = Sign::all("official").filter_map(by_name).filter(is_official);
    let named_images = Sign::all("image").filter_map(by_name).chain(official);
    let in_tag = Sign::all("package").chain(Sign::all("tag")).filter_map(|(word, sign)| {
        after(tag, word, &[]).into_iter().find_map(|rest| sign.read(rest, &named))
    });
    named_images.map(|(found, _)| found).chain(in_tag.filter(Found::is_plausible)).collect()
}

/// Whether an image is one of Docker's official images, a mirror of such an image, or something
/// else.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Library,
    Mirror,
    Other,
}

impl Origin {
    /// Classifies an image. `folder` is its repository without the last segment.
    fn of(image: ImageRef, folder: &str) -> Self {
        let is_hub = image.registry().is_none_or(|registry| registry.ends_with("docker.io"));
        let parent = folder.rsplit('/').next().unwrap_or_default();
        let is_mirror = || parent.split(['-', '_', '.']).any(names_mirror);
        match parent {
            "" if is_hub => Self::Library,
            _ if parent.ends_with("library") => Self::Library,
            _ if !is_hub && (parent.is_empty() || is_mirror()) => Self::Mirror,
            _ => Self::Other,
        }
    }
}

fn names_mirror(word: &str) -> bool {
    word.starts_with("docker") || MIRRORS.contains(&word.trim_end_matches('s'))
}

/// Returns the substrings that a rule's filter searches for. Every reference to a runtime without
/// the fix contains at least one of them. Current images such as `node:22` contain none, so the
/// policy does not run for them.
pub fn words(fault: Fault) -> Vec<String> {
    let signs = Vec::from_iter(
        ["image", "official", "package", "tag"].map(Sign::all).into_iter().flatten(),
    );
    // The rule about new kernels does not run in admission, so a version's first digit is enough for
    // it. That keeps the host's search for all the words small.
    let digits = if fault == Fault::CgroupV2 { 8 } else { 1 };
    let mut words = Vec::new();
    for &(text, sign) in &signs {
        // Skip a word that a shorter word already covers: `jdk-` also finds `openjdk-`.
        let is_covered = |(other, other_sign): &(&str, Sign)| {
            text != *other
                && text.ends_with(other)
                && other_sign.runtime.name() == sign.runtime.name()
                && sign.last_builds().next().is_none()
        };
        if !signs.iter().any(is_covered) {
            // Keep only the end of a long name, such as `jdk-alpine:`, which is specific enough.
            let text = text.get(text.len().saturating_sub(11)..).unwrap_or(text);
            words.extend(
                sign.old_starts(fault).iter().map(|start| format!("{text}{start:.digits$}")),
            );
        }
    }
    if fault == Fault::CgroupV2 {
        words.extend(Sign::all("variant").map(|(word, _)| word.to_owned()));
    }
    words.sort_unstable();
    words.dedup();
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::choose;

    fn is_old(reference: &str, fault: Fault) -> bool {
        let chosen = choose(runtimes(reference).into_iter().map(|found| (found, ())));
        let is_old = chosen.iter().any(|(found, ())| found.missing_fix(fault).is_some());
        let is_of_interest = words(fault).iter().any(|word| reference.contains(word));
        assert!(!is_old || is_of_interest, "no interest matches {reference}");
        is_old
    }

    #[test]
    fn each_line_is_old_until_its_fix() {
        for (old, fixed) in [
            ("eclipse-temurin:8u362-b09-jre", "eclipse-temurin:8u372-b07-jre"),
            ("docker.io/openjdk:11.0.15-slim", "docker.io/openjdk:11.0.16-slim"),
            ("openjdk:14@sha256:00", "openjdk:15@sha256:00"),
            ("openjdk:8-jre-alpine", "openjdk:11"),
            ("mirror.example.com:5000/library/node:20.2.0", "library/node:20.3.0"),
            ("node:18-alpine", "node:20-alpine"),
            ("harbor.example.com/dockerhub-proxy/node:16", "harbor.example.com/chain/node:16"),
            ("example.com/team/node:16-alpine", "example.com/team/node:1.2-alpine"),
            ("example.com/x/amazoncorretto:11.0.15", "example.com/x/amazoncorretto:11"),
            ("azul-zulu:8.62-8.0.332-jre", "azul-zulu:8.96-8.0.504-jre"),
            ("azul/zulu-openjdk-debian:11.0.15-11.56.19", "azul/zulu-openjdk:11.0.16-11.58.15"),
            ("bellsoft/liberica-openjre-alpine:8u332", "bellsoft/liberica-openjre-alpine:8"),
            ("bitnami/java:1.8.191-ol-7-r23", "bitnami/java:1.8.372"),
            ("ibm-semeru-runtimes:open-17.0.7_7-jre", "ibm-semeru-runtimes:open-17.0.8_7-jre"),
            ("ibmjava:8.0.7.6", "ibmjava:8.0.8.6"),
            ("adoptopenjdk/openjdk11:jdk-11.0.11_9-alpine", "adoptopenjdk/openjdk11:alpine"),
            ("tomcat:9.0.30-jdk13-openjdk", "tomcat:11.0.2-jre11"),
            ("shop/app:1.4-jdk8u292", "shop/app:1.4-jdk8"),
            ("shop/app:1.4-node16", "shop/app:1.4-node2"),
            ("gcr.io/distroless/nodejs18-debian12", "gcr.io/distroless/nodejs20-debian12"),
            ("mcr.microsoft.com/dotnet/aspnet:3.1", "mcr.microsoft.com/dotnet/aspnet:10.0"),
            ("gcr.io/cadvisor/cadvisor:v0.42.0", "gcr.io/cadvisor/cadvisor:v0.43.0"),
            ("gcr.io/datadoghq/agent:7.32.4-jmx", "gcr.io/datadoghq/agent:7"),
            ("nvcr.io/nvidia/k8s/container-toolkit:v1.7.0", "nvidia/k8s/container-toolkit:v1.20.0"),
        ] {
            assert!(is_old(old, Fault::CgroupV2), "{old}");
            assert!(!is_old(fixed, Fault::CgroupV2), "{fixed}");
        }
        assert!(is_old("amazoncorretto:21.0.9", Fault::WithoutMemory));
        assert!(is_old("shop/app:2-jre23", Fault::WithoutMemory));
    }

    #[test]
    fn floating_tags_and_namesakes_say_nothing() {
        for image in [
            "eclipse-temurin:8",
            "node",
            "node:lts",
            "calico/node:4.0",
            "node:é",
            "app:9",
            "ubi9/openjdk-21:1.8",
            "otel/autoinstrumentation-java:1.8.0",
            "shop/app:java-1.8.2",
            "mcr.microsoft.com/dotnet/framework/aspnet:4.8",
            "mcr.microsoft.com/dotnet/core/aspnet:3.1-nanoserver-1809",
        ] {
            assert!(!is_old(image, Fault::CgroupV2), "{image}");
        }
    }

    #[test]
    fn the_words_fit_the_hosts_fastest_search() {
        let all_words = [Fault::CgroupV2, Fault::WithoutMemory].map(words).concat();
        assert!(all_words.concat().len() < 10_000, "{} bytes", all_words.concat().len());
    }

    #[test]
    fn current_images_are_of_no_interest() {
        let words = words(Fault::CgroupV2);
        for image in ["node:22", "eclipse-temurin:21-jre", "tomcat:10-jdk17", "dotnet/aspnet:8.0"] {
            assert_eq!(words.iter().find(|word| image.contains(*word)), None);
        }
    }
}
