package engine

import "context"

// guardProgress holds progress that is short of green to the guards, if it is meant to be written.
func (e *engine) guardProgress(ctx context.Context) error {
	v := e.Last
	if !e.Partial || v.Report.Passed || v.Previous == nil {
		return nil
	}
	verdict, err := e.Judge.Guard(ctx, e.gateCase(v.First(), v), v.Report)
	switch {
	case err != nil:
		e.Remarks = append(e.Remarks, "The progress is not written, since the guards could not be run on it.")
	case len(verdict.Reasons) > 0:
		e.Remarks = append(e.Remarks, "The progress is not written. "+verdict.Reasons[0].Message)
	default:
		e.Guarded, e.Proof = true, verdict.Proof
	}
	return err
}
