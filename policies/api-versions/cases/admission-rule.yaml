name: a webhook for a beta version alone
object:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  webhooks:
    - rules:
        - {apiGroups: [""], apiVersions: [v1], resources: [pods]}
        - {apiGroups: [batch], apiVersions: [v1beta1], resources: [cronjobs, cronjobs/status]}
expect:
  - {rule: admission-rule, path: /webhooks/0/rules/1, message: cronjobs, levels: {"1.24": ok, "1.25": warning}}
---
name: the version that lasts longest decides
object:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  spec:
    matchConstraints:
      resourceRules:
        - {apiGroups: [flowcontrol.apiserver.k8s.io], apiVersions: [v1beta2, v1beta3], resources: [flowschemas]}
expect:
  - {rule: admission-rule, message: v1beta3, levels: {"1.31": ok, "1.32": warning}}
---
name: every version of a group that is gone
object:
  apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  webhooks: [{rules: [{apiGroups: [extensions], apiVersions: ["*"], resources: [ingresses]}]}]
expect:
  - {rule: admission-rule, levels: {"1.21": ok, "1.22": warning}}
---
name: another webhook of the object has the current version
object:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  webhooks:
    - rules: [{apiGroups: [extensions], apiVersions: [v1beta1], resources: [ingresses]}]
    - rules: [{apiGroups: [networking.k8s.io], apiVersions: [v1], resources: [ingresses]}]
clean: [admission-rule]
---
name: wildcards and custom resources
object:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  webhooks:
    - rules:
        - {apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}
        - {apiGroups: [example.com], apiVersions: [v1beta1], resources: [cronjobs]}
clean: [admission-rule]
