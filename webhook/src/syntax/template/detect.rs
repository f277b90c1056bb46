//! Distinguishes a template from malformed YAML.

/// The opening and closing delimiters of actions in Go, Jinja, ERB and Terraform templates.
const ACTIONS: [(&str, &str); 4] = [("{{", "}}"), ("{%", "%}"), ("<%", "%>"), ("%{", "}")];

/// Returns whether a text starts with a placeholder: `%s`, `%(name)s`, `%NAME%`, `@NAME@`,
/// `${NAME}`, or the `{NAME}` part of the last form. No valid YAML value starts like this, except
/// that `${NAME}` is valid outside brackets.
pub(super) fn starts_placeholder(text: &str) -> bool {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let Some(rest) = text.strip_prefix(['%', '@', '{']) else { return text.starts_with("${") };
    let name = rest.len() - rest.trim_start_matches(is_name).len();
    match text.as_bytes()[0] {
        b'@' => name > 0 && rest[name..].starts_with('@'),
        b'{' => {
            name > 0 && rest[name..].starts_with(['}', ':']) && rest.starts_with(char::is_uppercase)
        }
        _ => {
            !rest.starts_with("YAML")
                && !rest.starts_with("TAG ")
                && (name > 0 || rest.starts_with(['(', '[']))
        }
    }
}

/// Returns whether the YAML error at `offset` was caused by template syntax. Finding `{{` somewhere
/// in the text is not enough, because a plain manifest can contain it, for example in an alert's
/// text.
pub fn is_template(text: &str, offset: usize) -> bool {
    let offset = text.floor_char_boundary(offset);
    let end = text[offset..].find('\n').map_or(text.len(), |length| offset + length);
    let opens_line = |line: &str| {
        ACTIONS.iter().any(|(mark, _)| line.starts_with(mark)) || line.starts_with("${")
    };
    text[..end].rsplit('\n').take(2).any(has_disruptive_action)
        || text.lines().any(opens_line)
        || starts_placeholder(&text[offset..])
}

/// Returns whether a line has a template action that would break YAML parsing. An action that is
/// entirely inside a quoted string is harmless.
fn has_disruptive_action(line: &str) -> bool {
    let (mut quote, mut closer, mut previous) = (None, None, ' ');
    let mut characters = line.char_indices();
    while let Some((at, character)) = characters.next() {
        let opened = ACTIONS.iter().find(|(mark, _)| line[at..].starts_with(mark));
        match (quote, character) {
            (None, _) if opened.is_some() => return true,
            (None, '"' | '\'') if !previous.is_alphanumeric() => quote = Some(character),
            (Some('"'), '\\') => {
                // A backslash escape inside an action, as in a regular expression, is rarely a
                // valid YAML escape.
                if characters
                    .next()
                    .is_some_and(|(_, escaped)| closer.is_some() && !"\"\\n".contains(escaped))
                {
                    return true;
                }
            }
            (Some(opening), _) if opening == character && closer.is_some() => return true,
            (Some(opening), _) if opening == character => quote = None,
            _ => {
                closer = opened
                    .map(|(_, end)| *end)
                    .or(closer.filter(|end| !line[at..].starts_with(end)))
            }
        }
        previous = character;
    }
    closer.is_some()
}

/// Returns whether a template condition tests the Kubernetes version or the available APIs. A test
/// of an application's version does not count, and neither does a word such as "conversion".
pub(super) fn tests_release(condition: &str) -> bool {
    let mut words = Vec::new();
    for name in condition.split(|c: char| !c.is_ascii_alphanumeric()) {
        let camel_case =
            name.as_bytes().chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase()));
        words.extend(camel_case.map(<[u8]>::to_ascii_lowercase));
    }
    let has =
        |names: &str| names.split(' ').any(|name| words.iter().any(|word| word == name.as_bytes()));
    let names_release = condition.match_indices("1.").any(|(at, _)| {
        let minor = condition[at + 2..].bytes().take_while(u8::is_ascii_digit).count();
        minor == 2 && !condition[..at].ends_with(|c: char| c.is_ascii_digit() || c == '.')
    });
    let is_about_kubernetes = has("kube k8s kubernetes kubelet kubeadm cluster openshift api");
    let is_about_application = has("image tag app chart");
    has("capabilities apiversions kubeversion")
        || (has("version semver")
            && (is_about_kubernetes || (names_release && !is_about_application)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn recognizes_only_conditions_on_the_kubernetes_version() {
        for (condition, expected) in [
            (r#"{{ if .Capabilities.APIVersions.Has "batch/v1" }}"#, true),
            (r#"{{ if semverCompare "<1.21-0" $v }}"#, true),
            (r#"{{ if eq (include "ingress.apiVersion" .) "extensions/v1beta1" }}"#, true),
            ("{% if kube_version is version('v1.25', '<') %}", true),
            ("{% if K8S_VERSION < limit %}", true),
            ("{{ if .Values.conversion.enabled }}", false),
            ("{{ if .Values.kubeConversionWebhook }}", false),
            ("{{ if .Values.versioning }}", false),
            ("{{ if .Values.postgres.version }}", false),
            (r#"{{ if semverCompare ">=1.14" .Values.image.tag }}"#, false),
        ] {
            assert_eq!(super::tests_release(condition), expected, "{condition}");
        }
    }
}
