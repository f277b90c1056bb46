name: bits after the prefix
object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {egress: [{to: [{ipBlock: {cidr: 192.0.2.5/24}}]}]}}
expect:
  - rule: ip-address
    path: /spec/egress/0/to/0/ipBlock/cidr
    levels: {"1.32": ok, "1.33": warning, "1.35": warning, "1.36": error}
---
name: leading zeros in a Service
object: {apiVersion: v1, kind: Service, spec: {loadBalancerSourceRanges: [192.0.2.0/24, " 010.0.0.0/8"]}}
expect:
  - {rule: ip-address, path: /spec/loadBalancerSourceRanges/1, levels: {"1.26": ok, "1.27": warning, "1.36": error}}
---
name: a mapped address in a pod
object: {apiVersion: v1, kind: Pod, spec: {hostAliases: [{ip: "::ffff:192.0.2.1"}]}}
expect:
  - {rule: ip-address, levels: {"1.36": error}}
---
name: plain addresses and a placeholder
object: {apiVersion: v1, kind: Pod, spec: {dnsConfig: {nameservers: [192.0.2.1, "2001:DB8:0::1", DNS_SERVER]}}}
clean: [ip-address]
