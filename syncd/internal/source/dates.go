package source

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/araddon/dateparse"
)

// A DateOrder says how to read a date such as 01/02/2024.
type DateOrder string

// The orders of day and month.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// DateOrders lists both.
var DateOrders = []DateOrder{DayFirst, MonthFirst}

var (
	yearLastDate = regexp.MustCompile(`^(\d\d?)([./-]) ?(\d\d?)[./-] ?(\d{4}|\d\d)\b,?(.*)$`)
	timeOfDay    = regexp.MustCompile(`^\d\d?:\d\d`)
	decimal      = regexp.MustCompile(`^\d+([.,]\d+)?$`)
)

func joinDateAndTime(date, clock string) string {
	if date != "" && timeOfDay.MatchString(clock) {
		return date + " " + clock
	}
	return cmp.Or(clock, date)
}

// parseTime reads a time, which is in UTC unless it says otherwise. A missing one is zero.
func parseTime(value string, order DateOrder) (time.Time, error) {
	if isMissing(value) {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, time.RubyDate} {
		if t, err := time.ParseInLocation(layout, value, time.UTC); err == nil {
			return t.UTC(), nil
		}
	}
	const longestTime = 80
	if len(value) > longestTime {
		return time.Time{}, fmt.Errorf("%.40q is no time", value)
	}
	// Spreadsheets put a narrow no-break space before AM and PM.
	spelled, err := yearFirst(strings.Join(strings.Fields(value), " "), order)
	if err != nil {
		return time.Time{}, err
	}
	t, isNumber := numericTime(spelled)
	if !isNumber {
		t, err = dateparse.ParseIn(spelled, time.UTC)
	}
	if err != nil || t.Year() < 1970 || t.Year() > 9999 {
		return time.Time{}, fmt.Errorf("cannot read the time %q: write it as 2024-01-31 18:30:00", value)
	}
	// Go takes an abbreviation that it does not know for UTC.
	if zone, offset := t.Zone(); offset == 0 && zone != "" && zone != "UTC" && zone != "GMT" {
		return time.Time{}, fileErrorf("the time zone of %q is ambiguous: write an offset such as -05:00", value)
	}
	return t.UTC(), nil
}

// evidentOrder is the order of a date that can be read in only one way.
func evidentOrder(value string) DateOrder {
	parts := yearLastDate.FindStringSubmatch(value)
	isOver12 := func(digits string) bool { return len(digits) == 2 && digits > "12" }
	switch {
	case parts == nil:
		return ""
	case isOver12(parts[3]):
		return MonthFirst
	case isOver12(parts[1]), parts[2] == ".":
		return DayFirst
	}
	return ""
}

// yearFirst rewrites a date that has its year last, and leaves others as they are.
func yearFirst(value string, order DateOrder) (string, error) {
	parts := yearLastDate.FindStringSubmatch(value)
	if parts == nil {
		return value, nil
	}
	day, _ := strconv.Atoi(parts[1])
	month, _ := strconv.Atoi(parts[3])
	year, rest := parts[4], parts[5]
	switch order = cmp.Or(order, evidentOrder(value)); {
	case order == MonthFirst:
		day, month = month, day
	case order == "" && day != month:
		return "", fileErrorf("the date %q is ambiguous: add --date-order %s or --date-order %s", value, DayFirst, MonthFirst)
	}
	if len(year) == 2 {
		year = "20" + year
	}
	return fmt.Sprintf("%s-%02d-%02d%s", year, month, day, rest), nil
}

// numericTime reads a spreadsheet's count of days, or Unix seconds with a fraction. Whole Unix times of any unit
// and dates such as 20240131 are left to the library.
func numericTime(value string) (t time.Time, found bool) {
	if !decimal.MatchString(value) {
		return t, false
	}
	const (
		daysAtEpoch   = 25569 // 1970-01-01, in a spreadsheet
		daysAt2100    = 73051
		secondsPerDay = 24 * 60 * 60
	)
	number, _ := strconv.ParseFloat(strings.Replace(value, ",", ".", 1), 64)
	switch {
	case daysAtEpoch <= number && number < daysAt2100:
		return time.Unix(int64(math.Round((number-daysAtEpoch)*secondsPerDay)), 0).UTC(), true
	case 1e8 <= number && number < 1e10:
		return time.UnixMilli(int64(math.Round(number * 1e3))).UTC(), true
	}
	return t, false
}
