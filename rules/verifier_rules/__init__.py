"""The shipped rules, one a file. A rule measures; it never weighs, reads or remembers."""
