package foghorn

// Timeline lists the releases in which a feature changes. If the first milestone is [Available],
// earlier releases do not have the feature; otherwise they do. With no milestones, no release has it.
type Timeline struct {
	// Milestones are in order.
	Milestones []Milestone
	// Effect says what happens where the feature is absent, removed or switched off, such as
	// "the API server rejects it".
	Effect string
	// Product says whose releases these are, such as "istio". Empty means Kubernetes.
	Product string
	// Feature is a name such as "cgroup-v1". A platform may have another timeline for a named feature.
	Feature string
	// Provisional says that a release newer than [Policy.Knows] may well have the feature.
	Provisional bool
}

// Milestone is one step in a feature's life. It starts at a release such as "1.35", at a patch such
// as "1.35.4", on a day such as "2027-03-01", or "always".
type Milestone struct {
	start   string
	stage   stage
	gate    *Gate
	planned bool
	effect  string
}

type stage uint8

const (
	available stage = iota
	deprecated
	removed
	changed
)

// Gate is a switch that a feature depends on, such as a feature gate.
type Gate struct {
	// Name is what users give to --feature.
	Name      string
	DefaultOn bool
	// Locked says that it cannot be set against its default.
	Locked bool
}

// Available says that the feature works from then on, if its gate is on.
func Available(start string) Milestone { return Milestone{start: start, stage: available} }

// Deprecated says that the feature still works, but is on its way out.
func Deprecated(start string) Milestone { return Milestone{start: start, stage: deprecated} }

// Removed says that the feature no longer works.
func Removed(start string) Milestone { return Milestone{start: start, stage: removed} }

// Changed says that the feature behaves differently. The stage and gate before it stay in force.
func Changed(start string) Milestone { return Milestone{start: start, stage: changed} }

// WithGate returns the milestone with a gate that the feature depends on.
func (m Milestone) WithGate(gate Gate) Milestone {
	m.gate = &gate
	return m
}

// WithEffect returns the milestone with what the user sees at this stage, in place of [Timeline.Effect].
func (m Milestone) WithEffect(effect string) Milestone {
	m.effect = effect
	return m
}

// Planned returns the milestone as one that has not shipped, and so is at most a warning.
func (m Milestone) Planned() Milestone {
	m.planned = true
	return m
}
