// Package systemtest tests and times the built syncd as processes: killed, paused, clustered and under load.
package systemtest
