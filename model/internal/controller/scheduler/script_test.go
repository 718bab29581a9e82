package scheduler_test

import (
	"testing"

	"example.com/simrun/model/internal/lockstep/scripttest"
)

func TestScripts(t *testing.T) { scripttest.Run(t) }
