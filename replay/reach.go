package replay

import (
	"cmp"
	"slices"
)

// A Reach is how far a fare's credit got: by the shift's end, each unit of the
// fare had added Share to the value of the option taken at a decision.
type Reach struct {
	Decision DecisionID `json:"decision"`
	Share    float64    `json:"share"`
}

// faintestReach is the smallest share worth listing.
const faintestReach = 0.001

// traceFares fills in where each fare's credit went, the running rate aside.
func (p *past) traceFares(decisions []Decision) {
	r := p.today
	var stakes []stake
	for _, taught := range r.acts {
		stakes = r.sweep(p.method.Blame(p.spell(taught, r.menus[taught].chosen)), stakes)
		for k := taught; k < len(stakes); k++ {
			if d := &decisions[k]; d.RewardParts.Fare > 0 && stakes[k].Target() >= faintestReach {
				d.Reached = append(d.Reached, Reach{r.id(taught), stakes[k].Target()})
			}
		}
	}
	for k := range decisions {
		slices.SortStableFunc(decisions[k].Reached, func(a, b Reach) int { return cmp.Compare(b.Share, a.Share) })
	}
}
