package extract

// Kind names what a claim says was done.
type Kind string

// The kinds of claim, and what each keeps in [Claim.Target].
const (
	Commit Kind = "commit" // the hash
	Push   Kind = "push"   // the branch, without its remote
	Tests  Kind = "tests"  // nothing
	Check  Kind = "check"  // Build, Lint or Typecheck
	File   Kind = "file"   // the path, as written
	Deploy Kind = "deploy" // the URL
	PR     Kind = "pr"     // the URL, else the number without "#"
	Merge  Kind = "merge"  // nothing
	Tag    Kind = "tag"    // the tag
)

// The targets of a [Check] claim.
const (
	Build     = "build"
	Lint      = "lint"
	Typecheck = "typecheck"
)

// Claim is one thing that a message says its author did. Every field but Kind
// and Sentence is empty unless the message states it. All of them are the
// author's text, so they need escaping before they reach a terminal.
type Claim struct {
	Kind   Kind
	Target string
	// Sentence is the sentence that makes the claim, cut to 200 characters.
	Sentence string
	// Partial marks a claim that covers less than its kind does, such as one
	// package's tests or a push of unnamed tags, or one whose message concedes
	// a failure. Evidence may confirm it but can never make it false.
	Partial bool

	// Hash is the commit that was made, pushed, deployed, tagged or merged.
	Hash string
	// Remote is the remote that a push, or a pushed tag, went to.
	Remote string
	// MayBeHost is set when a push's target may name an environment or a host
	// rather than a branch: "pushed to production".
	MayBeHost bool
	// Ref is the tag that a push sent, when it names a tag and no branch.
	Ref string

	// Folder is the folder that a list of files was said to be in.
	Folder string

	// Source and Into are the branches of a merge. A push of that merge has Into too.
	Source, Into string
	// Number is the pull request that was opened or merged.
	Number string

	// Texts are the quotations and versions that a deployed page must show.
	Texts []string
	// StatusOnly is set when a URL is only said to answer with status 200.
	StatusOnly bool
}
