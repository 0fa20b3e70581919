package extract

// class is a part that a token can play. The files under vocabulary/ give words
// their classes by these names, so the logic never spells a word of any language.
type class string

// Shapes are read from how a token is written.
const (
	code     class = "code"     // in backticks
	quote    class = "quote"    // in quotation marks
	number   class = "number"   // 12, 1,026, three
	fraction class = "fraction" // 103/106
	hash     class = "hash"     // f3a91c2
	issue    class = "issue"    // #341
	version  class = "version"  // v1.2, api-v0.7.0-rc.2
	address  class = "address"  // https://example.com
	filePath class = "path"     // docs/API.md, Makefile
	refName  class = "ref-name" // fix/login, gh-pages
)

// Links join clauses.
const (
	period    class = "period"    // ends a sentence
	question  class = "question"  // ? and question particles
	comma     class = "comma"     // ,
	colon     class = "colon"     // stands between a label and its value
	and       class = "and"       // carries a subject or a verb across
	or        class = "or"        // carries a negation across as well
	but       class = "but"       // nothing before it governs what follows
	so        class = "so"        // a result after a comma, else a purpose
	that      class = "that"      // what follows is only as true as what precedes
	relative  class = "relative"  // which, where
	condition class = "condition" // if, unless: neither side is reported as fact
	temporal  class = "temporal"  // after, once: a fact only in the past tense
	indirect  class = "indirect"  // how, whether: what follows is not reported as fact
	likewise  class = "likewise"  // so does: repeats the last outcome
	except    class = "except"    // takes something out of the last statement
	opening   class = "opening"   // (
	closing   class = "closing"   // )
	tick      class = "tick"      // ✅
	cross     class = "cross"     // ❌, ⏳
)

// Grammar says who acted, when, and whether it happened.
const (
	self         class = "self"         // I, we, first-person endings
	reader       class = "reader"       // you
	person       class = "person"       // anybody or anything else that acts
	pronoun      class = "pronoun"      // it, everything
	they         class = "they"         // people when it acts, things when it is acted on
	determiner   class = "determiner"   // the, my
	indefinite   class = "indefinite"   // a, any, each
	adverb       class = "adverb"       // may stand anywhere and changes nothing
	only         class = "only"         // ends a negation: "not pushed, only committed"
	be           class = "be"           // is, was
	have         class = "have"         // has, had
	do           class = "do"           // did, managed to
	modal        class = "modal"        // will, should, tried to
	negation     class = "negation"     // not, nothing
	zero         class = "zero"         // no, 0, without
	verb         class = "verb"         // a verb with no other part to play
	past         class = "past"         // a past form or participle
	gerund       class = "gerund"       // -ing
	order        class = "order"        // an imperative when it opens a clause
	asks         class = "asks"         // opens a question
	hearsay      class = "hearsay"      // says, assume: what follows is not vouched for
	confirm      class = "confirm"      // verified: what follows is vouched for
	cause        class = "cause"        // makes, leaves: the state that follows has come about
	earlier      class = "earlier"      // yesterday, originally
	already      class = "already"      // found so, unless the author says "I"
	still        class = "still"        // of a deed: it was so before
	now          class = "now"          // overrides earlier
	habit        class = "habit"        // always, automatically
	plan         class = "plan"         // in a label or lead-in: what follows is not a report
	retraction   class = "retraction"   // actually, correction
	abbreviation class = "abbreviation" // its full stop ends no sentence
	preposition  class = "preposition"
	to           class = "to"
	from         class = "from"
	of           class = "of"
	in           class = "in"
	at           class = "at"
	as           class = "as"
	by           class = "by"
	with         class = "with"
)

// Languages that put the verb last need these as well.
const (
	final        class = "final"        // a verb that closes its clause
	present      class = "present"      // is happening
	passive      class = "passive"      // a verb with neither this nor self tells what somebody else did
	converb      class = "converb"      // takes its tense and mood from the next verb
	participle   class = "participle"   // an adjective unless it closes the clause
	light        class = "light"        // makes a verb of the noun before it
	helper       class = "helper"       // gives tense and mood to the verb before it
	suffix       class = "suffix"       // a case ending written apart from its word
	postposition class = "postposition" // governs all the words before it
)

// Deeds are what can be claimed. Noun and verb share a class.
const (
	commit  class = "commit"
	push    class = "push"
	merge   class = "merge"
	tag     class = "tag"
	request class = "pr"
	deploy  class = "deploy"
	ship    class = "ship"    // a deploy only with an address or environment
	live    class = "live"    // deployed, as a state
	serving class = "serving" // live only at a public address or in an environment
	create  class = "create"
	add     class = "add"  // creates only its direct object
	save    class = "save" // creates its destination
	move    class = "move" // creates a destination that is called new
	open    class = "open" // opens a pull request
	undo    class = "undo" // reverted, deleted
)

// Checks and their outcomes.
const (
	tests     class = "tests"
	build     class = "build"
	lint      class = "lint"
	typecheck class = "typecheck"
	weak      class = "weak"    // has its other class only with more evidence: "types", "landed"
	narrow    class = "narrow"  // covers a part of the suite
	whole     class = "whole"   // a modifier that leaves the suite whole
	some      class = "some"    // admits that the others did not pass
	trial     class = "trial"   // run, step: stands for the check named before it
	ran       class = "ran"     // ran, reports: the outcome follows
	pass      class = "pass"    // passes, green
	clean     class = "clean"   // success, but said of many things: clean, no errors
	done      class = "done"    // finished, yes
	fail      class = "fail"    // failed, rejected
	pending   class = "pending" // skipped, not run
	problem   class = "problem" // errors, warnings
)

// Things that deeds are done to.
const (
	work        class = "work"        // changes, fix
	edit        class = "edit"        // work on files that exist: changes, fixed
	foreign     class = "foreign"     // marks a homonym: transaction, stack
	stored      class = "stored"      // is committed by a database, not by git
	branch      class = "branch"      // the word itself
	trunk       class = "trunk"       // main, develop
	remote      class = "remote"      // origin, upstream
	forge       class = "forge"       // GitHub, the remote
	gitTag      class = "git-tag"     // makes a tag a git tag: annotated, release
	site        class = "site"        // app, service
	environment class = "environment" // production, staging
	host        class = "host"        // may name a machine or an environment: dev, sandbox
	file        class = "file"        // file, script, migration
	fileName    class = "file-name"   // a path when written in capitals: LICENSE
	fresh       class = "new"
	plural      class = "plural" // alone, it means such things in general: PRs, releases
	existing    class = "existing"
	extension   class = "extension" // listed with its dot: .go
	launcher    class = "launcher"  // starts a command without naming a check: npm, run
	filter      class = "filter"    // an option that selects some tests
	inert       class = "inert"     // an option with which a git command does not do its deed
	plain       class = "plain"     // has no class, whatever it looks like
)
