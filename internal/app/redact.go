package app

// redact takes secrets out of all that a result repeats of the command's output and of the source.
// The patch itself must still apply, and stays as it is.
func (r *run) redact(result *Result) {
	texts := []*string{&result.Command, &result.FinalOutput, &result.Cause, &result.Next}
	lists := [][]string{result.Proof, result.RuledOut, result.Steps}
	for i := range result.Fixes {
		f := &result.Fixes[i]
		texts, lists = append(texts, &f.Error, &f.Why, &f.Analysis.Message, &f.Analysis.SearchQuery, &f.Analysis.Source, &f.Analysis.Test), append(lists, f.Tried)
	}
	for b, bug := range result.Bugs {
		texts = append(texts, &result.Bugs[b].Message)
		for i := range bug.Suspects {
			texts = append(texts, &bug.Suspects[i].Source)
		}
	}
	for _, notes := range [][]Note{result.NeedsPerson, result.Inherited} {
		for i := range notes {
			texts = append(texts, &notes[i].Message, &notes[i].Hunk)
		}
	}
	for _, list := range lists {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	for _, text := range texts {
		*text = r.redactor.Text(*text)
	}
}
