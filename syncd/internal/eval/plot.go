package eval

import (
	"fmt"
	"math"
	"slices"
)

// A Plot draws series of values from 0 up, as lines or bars, over evenly spaced labels.
type Plot struct {
	Title  string
	Labels []string
	Series []Series
	Bars   bool
}

// A Series has one value for each label.
type Series struct {
	Name   string
	Values []float64
}

// The drawing area inside page.html's viewBox.
const plotLeft, plotWidth, plotBottom, plotHeight = 50, 660, 250, 240

// A Mark is a text or a value, placed for page.html.
type Mark struct {
	X, Y, Width, Height float64
	Text                string
}

// step returns a round distance between grid lines, and how many of them reach the highest value.
func (p Plot) step() (size float64, count int) {
	highest := 1e-3
	for _, series := range p.Series {
		highest = max(highest, slices.Max(series.Values))
	}
	size = math.Pow(10, math.Floor(math.Log10(highest/5)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if count = int(math.Ceil(highest / (size * factor))); count <= 6 {
			return size * factor, count
		}
	}
	return highest, 1
}

// Grid returns the horizontal lines.
func (p Plot) Grid() (lines []Mark) {
	size, count := p.step()
	for i := range count + 1 {
		lines = append(lines, Mark{Y: plotBottom - plotHeight*float64(i)/float64(count), Text: fmt.Sprintf("%.6g", size*float64(i))})
	}
	return lines
}

// Ticks returns as many of the labels as fit.
func (p Plot) Ticks() (ticks []Mark) {
	every := (len(p.Labels) + 9) / 10
	for i := every - 1; i < len(p.Labels); i += every {
		ticks = append(ticks, Mark{X: plotLeft + plotWidth*(float64(i)+0.5)/float64(len(p.Labels)), Text: p.Labels[i]})
	}
	return ticks
}

// Marks returns the points or bars of one series.
func (p Plot) Marks(series int) (marks []Mark) {
	size, count := p.step()
	slot := plotWidth / float64(len(p.Labels))
	for i, value := range p.Series[series].Values {
		height := math.Round(plotHeight * value / (size * float64(count)))
		mark := Mark{
			X: plotLeft + slot*(float64(i)+0.5), Y: plotBottom - height, Height: height,
			Text: fmt.Sprintf("%s, %s: %.3g", p.Series[series].Name, p.Labels[i], value),
		}
		if p.Bars {
			width := slot * 0.8 / float64(len(p.Series))
			mark.X, mark.Width = mark.X-slot*0.4+width*float64(series), width*0.9
		}
		marks = append(marks, mark)
	}
	return marks
}
