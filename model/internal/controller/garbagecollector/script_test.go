package garbagecollector_test

import (
	"testing"

	"example.com/simrun/model/internal/lockstep/story"
)

func TestStories(t *testing.T) { story.Run(t) }
