package term

import (
	"math"
	"strings"
)

// A canvas is rows of braille characters from the top, each two dots wide and four high.
type canvas [chartRows][]rune

func newCanvas(columns int) (c canvas) {
	for row := range c {
		c[row] = []rune(strings.Repeat(" ", columns))
	}
	return c
}

// draw joins evenly spaced heights, where 0 is the middle of the last row and 1 of the first.
func (c canvas) draw(heights []float64) {
	dots := 2 * len(c[0])
	depth := func(height float64) int { return int(math.Round(1.25 + (1-height)*4*(chartRows-1))) }
	known := func(i int) bool { return i >= 0 && i < len(heights) && finite(heights[i]) }
	for i, height := range heights {
		x, y := spread(i, len(heights), dots), depth(height)
		switch {
		case !known(i):
		case known(i + 1):
			c.line(x, y, spread(i+1, len(heights), dots), depth(heights[i+1]))
		case !known(i - 1):
			c[y/4][x/2] = '●'
		}
	}
}

func (c canvas) line(x0, y0, x1, y1 int) {
	steps := max(x1-x0, y1-y0, y0-y1, 1)
	for i := range steps + 1 {
		along := func(from, to int) int { return from + int(math.Round(float64((to-from)*i)/float64(steps))) }
		c.dot(along(x0, x1), along(y0, y1))
	}
}

func (c canvas) dot(x, y int) {
	dots := [4][2]rune{{'⠁', '⠈'}, {'⠂', '⠐'}, {'⠄', '⠠'}, {'⡀', '⢀'}}
	switch cell := &c[y/4][x/2]; *cell {
	case '●':
	case ' ':
		*cell = dots[y%4][x%2]
	default:
		*cell |= dots[y%4][x%2]
	}
}

// spread places the i-th of n points along a row of dots, from end to end.
func spread(i, n, dots int) int {
	if n == 1 {
		return 0
	}
	return i * (dots - 1) / (n - 1)
}
