package foghorn

import "slices"

// Interest is a filter that selects the subjects in which a rule may find something. Foghorn runs the rule only
// when one holds, so an interest may be wider than its rule but never narrower. The zero value
// matches every object, and each field narrows it.
type Interest struct {
	// Subject is [Object] unless it is set.
	Subject SubjectKind
	// Kinds are each "Kind" in any group, "group/Kind", "/Kind" in the core group, or "group/*".
	// A pod has the kind of the object that holds it.
	Kinds []string
	// WrittenAs are API versions, of which a client must have used one for the object.
	WrittenAs []string
	// Path is a JSON pointer, in which * is any key or index and ** is any number of them.
	Path string
	// Test is what a value at the path must be. Unless it is set, that is anything but null.
	Test Test
	// Beside is what another key of the mapping that holds the value must be.
	Beside *Neighbour
	// OutsideParts passes over the pods and documents inside the subject.
	OutsideParts bool
	// During is the timeline of what the rule would report here. If that is fine at every target,
	// Foghorn skips the interest.
	During *Timeline
}

// Neighbour is a demand on another key of the mapping that holds a value.
type Neighbour struct {
	Key string
	// OneOf lists its allowed values. If there are none, it must be missing, null or the empty string.
	OneOf []string
}

// Test is what a value must be for an interest to match. Numbers and booleans compare as their text.
type Test struct {
	kind  testKind
	texts []string
}

type testKind uint8

const (
	present testKind = iota
	oneOf
	noneOf
	contains
	hasKey
	lacksKey
)

// OneOf matches a scalar that equals one of these.
func OneOf(values ...string) Test { return Test{oneOf, values} }

// NoneOf matches anything but null and a scalar that equals one of these.
func NoneOf(values ...string) Test { return Test{noneOf, values} }

// Contains matches a string that contains one of these, ignoring ASCII case.
func Contains(words ...string) Test { return Test{contains, words} }

// HasKey matches a mapping with a key that starts with one of these.
func HasKey(prefixes ...string) Test { return Test{hasKey, prefixes} }

// LacksKey matches a mapping in which this key is missing or null.
func LacksKey(key string) Test { return Test{lacksKey, []string{key}} }

// subjectKinds lists each kind of subject that these interests select, once.
func subjectKinds(interests []Interest) []SubjectKind {
	var kinds []SubjectKind
	for _, interest := range interests {
		if !slices.Contains(kinds, interest.Subject) {
			kinds = append(kinds, interest.Subject)
		}
	}
	return kinds
}
