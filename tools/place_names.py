"""Names that news uses for places and that the gazetteer's sources lack."""

# Newspaper abbreviations of US states, without their dots, by postal code.
STATE_ABBREVIATIONS = {
    "ala": "AL", "ariz": "AZ", "ark": "AR", "calif": "CA", "colo": "CO", "conn": "CT",
    "del": "DE", "fla": "FL", "ill": "IL", "ind": "IN", "kan": "KS", "mass": "MA",
    "mich": "MI", "minn": "MN", "miss": "MS", "mont": "MT", "neb": "NE", "nev": "NV",
    "okla": "OK", "ore": "OR", "penn": "PA", "tenn": "TN", "tex": "TX", "wva": "WV",
    "wash": "WA", "wis": "WI", "wisc": "WI", "wyo": "WY",
}  # fmt: skip

COUNTRY_ALIASES = {
    "AE": ["UAE", "Emirati"],
    "CD": ["DRC", "DR Congo", "Democratic Republic of Congo", "Congo"],
    "CZ": ["Czech Republic"],
    "GB": ["UK", "Britain", "Great Britain", "Briton", "Britons", "Brits"],
    "MM": ["Burma"],
    "NL": ["Netherlands", "Holland"],
    "NZ": ["NZ"],
    "PG": ["PNG"],
    "PH": ["Philippine"],
    "PS": ["Palestine", "Palestinian"],
    "SA": ["Saudi"],
    "TR": ["Türkiye"],
    "US": ["US", "USA", "America"],
}

REGION_ALIASES = {
    ("GB", "Scotland"): ["Scottish"],
    ("GB", "Wales"): ["Wales", "Welsh"],
    ("AU", "New South Wales"): ["NSW"],
    ("PS", "West Bank"): ["West Bank"],
    ("UA", "Crimea"): ["Crimea"],
}

CITY_ALIASES = {
    "Los Angeles": ["LA"],
    "New York City": ["NYC"],
    "Washington": ["DC", "Washington DC"],
}
