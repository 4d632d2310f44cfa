//go:build unix

package store

import "golang.org/x/sys/unix"

func freeSpace(dir string) (uint64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(dir, &disk)
	return uint64(disk.Bavail) * uint64(disk.Bsize), err //nolint:unconvert // The fields' types differ between systems.
}
