"""Tells straight news from opinion, live blogs and publishers' notices, by their labels."""

import re

_GENRES = (
    "opinion|comment|commentary|column|editorial|analysis|letters?|review|blog|podcast|live"
    "|op-?ed|commentisfree|columnists?|voices|viewpoint|(?:readers?['’]?s? )letters?"
    "|letters?[ -]to[ -]the[ -]editor|sponsored"
    "|meinung|kommentar|kolumne|gastbeitrag|analyse|leserbriefe?|liveblog|liveticker|newsblog"
    "|tribune|chronique|d[ée]cryptage|entretien"
    "|[ée]dito(?:rial)?|id[ée]es|d[ée]bats|courrier des lecteurs|(?:en )?direct"
    "|opini[óo]n|opini[ãa]o|opinion[ei]|columna|coluna|colunistas|an[áa]lisis|en (?:vivo|directo)"
    "|cartas?(?:[ -]al[ -]director)?|editoriale|commento|lettere|diretta|ao vivo"
    "|opinie|opinia|felieton|komentarz|na żywo|debatt?|ledare|yazarlar|köşe yazısı|canlı"
    "|мнени[ея]|колонка|думка|رأي|مقالات|评论|社论|観点|社説|コラム|사설|칼럼|오피니언|संपादकीय|राय"
)
_LABEL = re.compile(rf"(?:{_GENRES})s?(?:[- ](?:news|blog|updates))?", re.IGNORECASE)
_HEADLINE = re.compile(
    rf"^[\[【]?(?:{_GENRES}|explainer|watch|video|listen|(?:in )?(?:photos|pictures)|gallery)"
    r"\s*(?:[:：|–—.,\]】]|- )"
    rf"|[|–—-] (?:{_GENRES}|video(?: \w+)?|watch|in pictures|as it happened)$"
    r"|[:.–—] (?:how|why|what|inside|here['’]?s)\b"
    r"|\b(?:takeaways|key (?:moments|highlights)|things to know)\b"
    rf"|\bhands-on\b|\b(?:review|explained):|\b(?:{_GENRES}) \||[\[(](?:{_GENRES})\w?[\])]$"
    r"|\b(?:live(?: updates| blog| news)?|latest(?: updates| news)?) ?[:–—]|\blive updates\b"
    r"|^the (?:\w+ ){1,2}view(?: on |:)"
    r"|^(?:why|how|what|who|when|where)\b(?-i:(?<![A-Z]{2}))|\bwhat (?:we|you)\b|[?？؟]",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r"(?<!\w)['‘“\"].*?['’”\"](?!\w)")
_FIRST_PERSON = re.compile(r"\b(?:I|me|[Mm]y|[Ww]e|[Oo]ur|[Yy]our?)\b")
_COLUMNIST = re.compile(r" \| [A-Z][\w’'-]+ [A-Z][\w’'-]+$|^(?:[A-Z’'-]{2,} ){1,2}[A-Z’'-]{3,}: ")
# The stems of "subscribe" and "log in", and words that are the same everywhere.
_SELLING = re.compile(
    r"\b(?:su[bs]+cri|ab+on+|abo\b|assin(?:ante|atura|e\b)|prenumer|subskryb|předplat|előfizet"
    r"|tilaaj|pretplat|berlangganan|подпис[кч]|подпиш|передплат|абонам|συνδρομ|paywall|premium"
    r"|log ?in\b|logg|sign in\b|regist(?:er|r)|anmeld|connectez|inicia sesi|zaloguj|accedi"
    r"|cookies|javascript|newsletter|members? only|(?:paying|paid) (?:member|reader))"
    r"|订阅|訂閱|会员|付费|会員|有料|購読|구독|유료|مشترك|اشتراك|اشترك|מנוי|सब्सक्रा|สมาชิก",
    re.IGNORECASE,
)
_DATELINE = re.compile(
    r"^(?:[^\W\d_][^\s:(]*,? ){0,4}?"
    r"(?:\([\w /.]{2,20}\) ?[-–—:]+|(?<=, )\w{3,9}\.? \d\d?(?: ?\(\w+\))?(?: ?:| [-–—])"
    r"|[A-ZÀ-Ý]{4,}(?:, [\w. ]{2,20})? [-–—]+) (?=\W?[^\Wa-z])"
)
_SIGN_OFF = re.compile(
    r"[A-Z]\w+ (?:has (?:more|the \w+)|reports|explains)\.$|\bjoins? (?:with more|.* to discuss)"
)
_LETTERS = re.compile(r"[^\W\d_]{5}|[\u2e80-\ud7af]{2}")


def is_a_notice(sentence: str, headline: str) -> bool:
    """It is a sign-off, or speaks of subscribing and hardly of what the headline does."""
    if _SIGN_OFF.search(sentence):
        return True
    if not _SELLING.search(sentence) or _SELLING.search(headline):
        return False
    return sum(part in sentence.lower() for part in {*_LETTERS.findall(headline.lower())}) < 2


def without_dateline(sentence: str) -> str:
    """Less a bullet, "LEEDS (NWA) - ", "Leeds, May 4: " or "REPORT - " at its start."""
    return _DATELINE.sub("", sentence.lstrip("-–•*· "))


def is_straight_news(headline: str, labels: list[str]) -> bool:
    """`labels` are its section and tags, and the folders of its address."""
    own_words = _QUOTATION.sub("", headline.strip())
    says_otherwise = (cue.search(own_words) for cue in (_HEADLINE, _FIRST_PERSON, _COLUMNIST))
    return not any(says_otherwise) and not any(map(_LABEL.fullmatch, labels))
