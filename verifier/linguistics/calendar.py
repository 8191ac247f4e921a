"""English names of days and months."""

_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_MONTHS = "january february march april may june july august september october november december"

WEEKDAYS = {name: number for number, name in enumerate(_DAYS.split())}
MONTH_NAMES = _MONTHS.split()
MONTHS = {
    form: number for number, name in enumerate(MONTH_NAMES, 1) for form in (name, name[:3])
} | {"sept": 9}
