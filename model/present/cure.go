package present

import (
	"slices"

	"example.com/simrun/model"
	"example.com/simrun/scenarios/spec"
)

// cures is what would have prevented a variant's findings. For a release, that is only what
// a user can do: an upgrade to the first release that has one of the settings which prevent them.
func cures(v model.VariantResult) []string {
	played := v.Era.Release()
	if played == "" {
		return v.PreventedBy
	}
	releases := spec.Releases()
	for _, release := range releases[slices.Index(releases, played):] {
		for _, setting := range spec.AllSettings() {
			cure := setting.Key + "=" + setting.In(release.Settings())
			switch {
			case !slices.Contains(v.PreventedBy, cure):
			case release == played:
				return []string{cure + ", which " + string(played) + " has unless it is overridden"}
			default:
				return []string{"an upgrade to " + string(release) + ", which has " + cure}
			}
		}
	}
	return nil
}
