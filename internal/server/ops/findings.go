package ops

import (
	"context"

	"github.com/darn/darn/internal/app"
)

type findingArgs struct {
	Finding recordID `json:"finding_id"`
}

func (c *call) getFinding(ctx context.Context, in findingArgs) (*app.FindingDetail, error) {
	return c.api.Finding(ctx, string(in.Finding))
}

type findingList struct {
	Findings []app.FindingDetail `json:"findings"`
}

func (c *call) listFindings(ctx context.Context, in oneWalk) (findingList, error) {
	findings, err := c.api.Findings(ctx, string(in.Walk))
	return findingList{findings}, err
}

type repairArgs struct {
	findingArgs
	Resume recordID `json:"run_id,omitempty" jsonschema:"an earlier run to go on from, whose corrections then bind this one"`
	repairing
}

func (c *call) repairFinding(ctx context.Context, in repairArgs) (*app.Result, error) {
	f, err := c.getFinding(ctx, in.findingArgs)
	if err != nil {
		return nil, err
	}
	o, err := c.options(ctx, recordID(f.App), in.repairing)
	if err != nil {
		return nil, err
	}
	o.Resume = string(in.Resume)
	return c.api.RepairFinding(ctx, string(in.Finding), o)
}
