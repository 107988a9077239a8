// Package acceptance tests the service from outside, over HTTP. The same tests
// hold both homes to the same behaviour: they run against the local home, and
// with the build tag awsrig against the AWS one on emulators, where the aws_
// files add what only that home has.
package acceptance
