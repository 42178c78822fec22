package scenario

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ridesim/city"
	"ridesim/drivers"
)

// AdjustLearners returns a plan with its learners' settings changed. Each
// change is KEY=VALUE for all of them, or POLICY.KEY=VALUE for one policy.
func AdjustLearners(plan drivers.Plan, m *city.Map, sets []string) (_ drivers.Plan, err error) {
	plan.Groups = slices.Clone(plan.Groups)
	if !plan.Learns() {
		return plan, errors.New("no driver in this log has a Q-table, so there is nothing to relearn")
	}
	for _, set := range sets {
		key, _, _ := strings.Cut(set, "=")
		policy, change, taken := "", set, false
		if strings.Contains(key, ".") {
			policy, change, _ = strings.Cut(strings.TrimSpace(set), ".")
		}
		for i, g := range plan.Groups {
			if g.Learns && (policy == "" || strings.EqualFold(policy, g.Policy)) {
				if plan.Groups[i], err = adjust(g, []string{change}); err != nil {
					return plan, err
				}
				taken = true
			}
		}
		if !taken {
			return plan, fmt.Errorf("%.60q is no setting of a learner in this log; only those can change, as in alpha=0.2", key)
		}
	}
	bytes, err := plan.TableBytes(m)
	if bytes > maxTableBytes {
		err = errors.New("with these settings the Q-tables would be too large for memory")
	}
	return plan, err
}
