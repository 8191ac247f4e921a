"""What publishers put around the news, known by its form. It is blanked, so offsets still hold."""

import re
from collections.abc import Container

from verifier.linguistics.calendar import MONTHS, WEEKDAYS
from verifier.linguistics.labels import GENRES
from verifier.linguistics.words import FUNCTION_WORDS, WORD
from verifier.model.item import Item

LONGEST_READ = 60_000
_SHORTEST_WITH_A_MASTHEAD = 450
_FEWEST_HEADLINE_WORDS = 3
_LONGEST_BYLINE_WORDS = 4
_LONGEST_LINK = 160
_LONGEST_NOTICE = 900

_ADDRESS = re.compile(r"https?://\S+|pic\.twitter\.com/\S+")
_GENRE = rf"(?:(?:in |the )?(?:{'|'.join(sorted(GENRES))})\b[ -]?){{1,3}}"
_TITLE_LABEL = re.compile(
    rf"^{_GENRE}(?::|\||[-–—] )|(?: [-–—|]|:) (?:{_GENRE}|as it happened)!? *$", re.IGNORECASE
)
_BEFORE_OUTLET = re.compile(r" [-–—|«»] ")
_OUTLET = re.compile(
    r"\b(?:Chronicle|Courier|Daily|Dispatch|Gazette|Herald|Journal|Magazine|News|Observer|Post"
    r"|Press|Times|Tribune)\b|\.(?:com|org|net|co)\b"
)

_AGENCIES = "AP|AFP|EPA|PA|AAP|dpa|Reuters|REUTERS|Getty|Shutterstock|Alamy|Bloomberg"
_CREDIT = re.compile(
    r"\((?=[^()\n]{0,120}\))[^()\n]*?(?:\b(?:[Pp]hoto(?:graph)?|Image|Credit|Picture)\b"
    rf"|/ ?(?:{_AGENCIES})\b|\b(?:{_AGENCIES})/)[^()\n]*\)"
    r"|(?:(?<=[.!?”\"] )|^)(?:(?:Photo(?:graph)?|Picture|Image|Credit)(?: credit)?(?::| by)|©)"
    r"[^\n]{0,100}$"
    rf"|(?:(?<=[.!?”\"] )|^)(?:[A-Z][\w'’-]+ ){{0,3}}(?:[A-Z][\w'’-]+/)*(?:{_AGENCIES})"
    r"(?:(?: Photo)?/[^\n]{0,60}|(?: via)? (?:Getty )?Images)$",
    re.MULTILINE,
)
_CREDIT_HINT = re.compile(rf"[Pp]hoto|Image|Credit|Picture|©|{_AGENCIES}")

_MONTH = rf"(?:{'|'.join(MONTHS)})\.?"
_DAY = (
    rf"(?:(?:{'|'.join(WEEKDAYS)}),? )?"
    rf"(?:{_MONTH} \d\d?,? \d{{4}}|\d\d? {_MONTH},? \d{{4}}"
    r"|\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{2,4})"
)
_CLOCK = r"\d\d?[:.]\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?(?: (?-i:[A-Z]{1,3}T|UTC)\b)?"
_STAMPED = r"(?:(?:first |last )?(?:published|updated|posted|modified)(?: on| at)?:? )"
_NAME = r"(?-i:[A-Z][\w.'’-]+(?: [A-Z][\w.'’-]*){1,2})"
# A timestamp, a byline or a label with which a paragraph opens.
_OPENER = re.compile(
    rf"(?:\W{{0,3}}(?:{_STAMPED}?(?:{_DAY}(?:,| at| [-–|])? {_CLOCK}|{_CLOCK},? {_DAY})"
    rf"|{_STAMPED}(?:{_DAY}|{_CLOCK}|\d+ \w+ ago)"
    rf"|(?:{_GENRE})?by {_NAME}(?:(?:,| and) {_NAME}){{0,3}}(?: *$|:| [-–—|] )|{_GENRE}:))+",
    re.IGNORECASE,
)
# A plea with which one ends.
_PLEA = re.compile(
    r"(?:^|(?<=[^\w,] ))(?:Continue reading|Read (?:more|the full)|Click here|Sign up (?:for|to)"
    r"|Subscribe (?:to|now|here|for)|(?:Follow|Like|Find) us on|The post .{1,300} appeared first).*"
)
_PLEA_HINTS = "Continue r", "Read ", "Click h", "Sign up", "Subscribe", " us on", "appeared first"
# Short entries without a stop or a figure: three lines of them, or four in a row.
_ENTRY = r"[^\s\d.!?,|·•›»]+(?: [^\s\d.!?,|·•›»]+){0,3}"
_MENU = re.compile(
    rf"^(?:(?: *{_ENTRY} *(?:\n+|\Z)){{3,}}|(?:{_ENTRY} [|·•›»] ){{3,}}{_ENTRY} *$)", re.MULTILINE
)
_LINKS = re.compile(
    r"(?:related(?: \w+)?|(?:read|see) (?:more|also|next)|also read|recommended(?: \w+){0,2}"
    r"|more (?:on|from|stories|news|like)(?: \w+){0,3}|most (?:read|popular|viewed)|trending"
    r"|you (?:may|might) (?:also )?like|don['’]t miss)(?: ?[:|].*|\W*)",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"\b(?:(?:we|site|website) uses? cookies|(?:accept|reject|allow) (?:all )?cookies"
    r"|(?:enable|disabled?) (?:javascript|your ad ?blocker)|all rights reserved"
    r"|(?:you|to) (?:agree|consent) to our|already a subscriber|(?:in|subscribe) to continue read)"
)
_NOTICE_HINTS = "cookies", "javascript", "blocker", "rights res", " to our", "subscribe", "ue read"


def blank(clutter: re.Match[str] | str) -> str:
    return " " * len(clutter if isinstance(clutter, str) else clutter[0])


def bare_title(item: Item) -> str:
    """The title less addresses, labels such as "Opinion |", and the outlet's name at its end."""
    title = _TITLE_LABEL.sub(blank, _ADDRESS.sub(blank, item.title))
    for separator in _BEFORE_OUTLET.finditer(title):
        head, tail = title[: separator.start()], title[separator.end() :]
        if len(head.split()) < _FEWEST_HEADLINE_WORDS:
            continue
        is_a_name = all(w in FUNCTION_WORDS or not w.islower() for w in WORD.findall(tail))
        # In Title Case, what follows a dash may as well be the rest of the headline.
        stands_out = any(word.islower() and len(word) > 3 for word in head.split())
        is_sure = separator[0][1] in "|«»" or _OUTLET.search(tail) or _is_a_digest(item)
        if is_a_name and (stands_out or is_sure):
            return _TITLE_LABEL.sub(blank, head).ljust(len(title))
    return title


def bare_text(item: Item, furniture: Container[str]) -> str:
    """The text less whatever is not its news, such as the `furniture` paragraphs of its source."""
    if _is_a_digest(item):
        return blank(item.text)
    text = item.text[:LONGEST_READ]
    if is_at_top := item.kind.is_seed and len(text) > _SHORTEST_WITH_A_MASTHEAD:
        text = _MENU.sub(lambda menu: "\n".join(map(blank, menu[0].split("\n"))), text)
    lines = text.split("\n")
    is_in_links = False
    for number, line in enumerate(lines):
        if not (words := line.strip()):
            continue
        is_link = len(words) < _LONGEST_LINK and not words.endswith((".", ".”", '."'))
        is_in_links = bool(is_in_links and is_link) or _is_a_list_heading(words)
        is_byline = is_at_top and words[-1].isalnum() and words.count(" ") < _LONGEST_BYLINE_WORDS
        is_title = words == item.title or (is_at_top and len(words) > 20 and words in item.title)
        is_aside = len(words) < _LONGEST_LINK and _LINKS.fullmatch(words)
        if is_in_links or is_byline or is_title or is_aside or words in furniture:
            lines[number] = blank(line)
        else:
            is_at_top = is_at_top and number < 12 and len(words) < 100
            lines[number] = _bare_line(line, item.credit)
    kept = "\n".join(lines)
    return (kept if kept.strip() or item.title else item.text[:LONGEST_READ]).ljust(len(item.text))


def _is_a_digest(item: Item) -> bool:
    """An aggregator's text is the title and the outlet again, then other outlets and theirs."""
    if not _BEFORE_OUTLET.search(item.title):
        return False
    return WORD.findall(item.text[:500].partition("\n")[0]) == WORD.findall(item.title)


def _is_a_list_heading(line: str) -> bool:
    """ "Related stories" heads a list, where "Related: Mill burns down" is all of one."""
    heading = line.rstrip(": ")
    return len(heading) < 40 and ":" not in heading and bool(_LINKS.fullmatch(heading))


def _bare_line(line: str, credit: str | None) -> str:
    if len(line) < _LONGEST_NOTICE:
        lower = line.lower()
        if any(hint in lower for hint in _NOTICE_HINTS) and _NOTICE.search(lower):
            return blank(line)
    if opener := _OPENER.match(line):
        line = blank(opener) + line[opener.end() :]
    if any(hint in line for hint in _PLEA_HINTS):
        line = _PLEA.sub(blank, line)
    if "/" in line:
        line = _ADDRESS.sub(blank, line)
    if credit and credit in line:
        line = re.sub(rf"(?<![\w(]){re.escape(credit)}(?!\w)", blank, line)
    return _CREDIT.sub(blank, line) if _CREDIT_HINT.search(line) else line
