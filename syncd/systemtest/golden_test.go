//go:build unix

package systemtest

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"hashlight/syncd/internal/servertest"
)

// The zip was made from a few model-written posts, and is never made again: a new format gets a zip of its own.
// Its data folder was copied from a running server, so it has a log to replay after its checkpoint.
func TestWhatFormatOneStoredOpensWhole(t *testing.T) {
	t.Parallel()
	archive, err := zip.OpenReader("testdata/format-1.zip")
	check(t, err)
	defer archive.Close()
	folder := t.TempDir()
	check(t, os.CopyFS(folder, archive))
	path := func(name string) string { return filepath.Join(folder, name) }

	run(t, nil, 0, "#NightSky", "suggest", "--model", path("comets.model"), "-n", "1", "winter comets")
	run(t, nil, 0, `"label":"oven"`, "classify", write(t, "new.txt", "rye loaf"), "--model", path("comets.classifier"))

	fromFolder, fromBackup := serve(t, "--data", path("data")), serve(t)
	run(t, tokens, 0, "default has 9 posts", "restore", path("backup.zip"), "--server", fromBackup.URL)
	for _, s := range []*server{fromFolder, fromBackup} {
		device := s.Connect()
		servertest.Eventually(t, func() error { return servertest.Want("learning", s.Metric(isLeader), 1) })
		servertest.Equal(t, "tags", fmt.Sprint(servertest.Uses(s.Model(""))), "map[Bread:3 Garden:3 Giveaway:3 Harbour:3 NightSky:3]")
		check(t, device.Offers("win prizes", "Giveaway", false))
		s.Admin("POST /v1/admin/rollback", "")
		servertest.Equal(t, "posts", s.status().Learner.Posts, 9)
		servertest.Eventually(t, func() error { return device.Offers("winter comets", "NightSky", false) })
	}
}
