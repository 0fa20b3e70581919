// Package realtest drives real agent clients against the built program. Its
// tests have the build tag real, and need Linux, Node.js 20, npm and unshare.
//
// The clients run with an empty environment and a new home, in a network
// namespace where all that they can reach is a scripted model on loopback.
package realtest
