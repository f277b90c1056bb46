name: a leading zero
features: {TaintTolerationComparisonOperators: true}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: Gt, value: "0950"}]
expect:
  - rule: comparison-value
    path: /spec/tolerations/0/value
    message: "0950"
    levels: {"1.35": error, "1.37": error}
---
name: a fraction
features: {TaintTolerationComparisonOperators: true}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: Gt, value: "99.5"}]
expect:
  - rule: comparison-value
    path: /spec/tolerations/0/value
    message: "99.5"
    levels: {"1.35": error, "1.37": error}
---
name: past 64 bits
features: {TaintTolerationComparisonOperators: true}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: Gt, value: "9223372036854775808"}]
expect:
  - rule: comparison-value
    path: /spec/tolerations/0/value
    levels: {"1.35": error, "1.37": error}
---
name: an unquoted number
features: {TaintTolerationComparisonOperators: true}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: Gt, value: 950}]
expect:
  - rule: comparison-value
    path: /spec/tolerations/0/value
    message: not a string
    levels: {"1.35": error, "1.37": error}
---
name: no value
features: {TaintTolerationComparisonOperators: true}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec: {containers: [{name: app, image: "app:1"}], tolerations: [{key: tier, operator: Gt}]}
expect:
  - rule: comparison-value
    path: /spec/tolerations/0
    message: no value
    levels: {"1.35": error, "1.37": error}
---
name: zero and a negative number
features: {TaintTolerationComparisonOperators: true}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: Gt, value: "0"}, {key: tier, operator: Lt, value: "-20"}]
clean: [comparison-value]
---
name: a template parameter
features: {TaintTolerationComparisonOperators: true}
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: Gt, value: "${LEVEL}"}]
clean: [comparison-value]
---
name: Equal compares text
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    tolerations: [{key: tier, operator: Equal, value: "0950"}]
clean: [comparison-value]
