"""The rules that are installed."""

from importlib.metadata import entry_points

from verifier.errors import VerifierError
from verifier.rule import Rule, Signal


def installed_rules() -> list[Rule]:
    rules: dict[str, Rule] = {}
    for entry in sorted(entry_points(group="verifier.rules"), key=lambda entry: entry.name):
        found = entry.load()
        if not isinstance(found, Rule):
            raise VerifierError(
                f"{entry.value} is not a rule: decorate it with verifier.rule.rule."
            )
        if rules.setdefault(found.name, found) is not found:
            raise VerifierError(f"Two rules are named '{found.name}': rename {entry.value}.")
    return list(rules.values())


def signals_of(rules: list[Rule]) -> dict[str, Signal]:
    return {f"{r.name}.{name}": signal for r in rules for name, signal in r.signals.items()}
