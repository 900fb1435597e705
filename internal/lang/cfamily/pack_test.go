package cfamily_test

import (
	"testing"

	"github.com/darn/darn/internal/lang/cfamily"
	"github.com/darn/darn/internal/testkit/packtest"
)

func TestArchives(t *testing.T) { packtest.Run(t) }

func TestEachRuleHasACase(t *testing.T) { packtest.RulesHaveCases(t, cfamily.Pack()) }
