"""The rules that a page may manage: its own, which expire and can never run code."""

from z1py.contract.access import Tier
from z1py.contract.errors import Code, Z1Error
from z1py.contract.faults import When
from z1py.contract.panel import AddRule, ReadRule, ReleaseHeld, RemoveRule, RuleAdded, RuleToEdit
from z1py.contract.rules import Inject
from z1py.core.rules import advice
from z1py.core.rules.book import Rule
from z1py.core.rules.matching import Pattern
from z1py.hub.context import Context
from z1py.hub.handlers.network import inject
from z1py.hub.panel.feed import captures_of
from z1py.page.tabs import Tab

MAX_PANEL_RULES = 50  # Far below the rule book's limit, so that a page cannot crowd agents out.


async def add(context: Context, tab: Tab, asked: AddRule) -> RuleAdded:
    when = When(graphql=asked.graphql) if asked.graphql else None
    wanted = Inject(**asked.model_dump(exclude={"graphql", "replaces"}), when=when)
    pattern = context.pattern(wanted.match, exact=wanted.exact)
    _check_powers(context, wanted)
    _check_room(context.rules.active(), pattern, when)
    injected = await inject(context, wanted, "browser", may_execute=False)
    added = injected.rule.id
    edited = context.rules.remove(
        lambda rule: rule.id == asked.replaces != added and rule.spec.author == "browser"
    )
    replaced = " and ".join(filter(None, [injected.replaced, *(rule.id for rule in edited)]))
    # The warnings that an agent gets may quote the paths that other tabs have asked for.
    warnings = advice.misses(pattern, captures_of(context, tab))
    rules = context.rules.active()
    if rule := next((rule for rule in rules if rule.id == added), None):
        warnings += advice.overlaps(rule, rules)
    return RuleAdded(rule=added, replaced=replaced or None, warnings=warnings)


def read(context: Context, asked: ReadRule) -> RuleToEdit:
    spec = _own_rule(context, asked.rule).spec
    assert spec.ttl, "the panel's rules expire"
    params = spec.fault.model_dump(exclude_unset=True)
    return RuleToEdit(match=spec.match, params=params, ttl_ms=round(spec.ttl * 1000))


def remove(context: Context, asked: RemoveRule) -> None:
    unwanted = _own_rule(context, asked.rule)
    context.rules.remove(lambda rule: rule is unwanted)


def release(context: Context, asked: ReleaseHeld) -> None:
    rule = _own_rule(context, asked.rule)
    going = [capture for capture in rule.waiting if asked.request in (None, capture.id)]
    if not going:
        raise Z1Error(Code.NOT_FOUND, f"rule {rule.id} holds no such request")
    for capture in going:
        rule.release(capture)


def _check_powers(context: Context, wanted: Inject) -> None:
    if not context.settings.allow.covers(Tier.WRITE):
        raise Z1Error(Code.DENIED, "Z1 was started with --allow read, which permits no rules")
    if "headers" in wanted.params:
        raise Z1Error(Code.DENIED, "a rule from the panel cannot set headers")
    if wanted.needed_tier() == Tier.EXECUTE:
        raise Z1Error(Code.DENIED, "a rule from the panel cannot replace a script or a page")


def _check_room(rules: list[Rule], pattern: Pattern, when: When | None) -> None:
    for rule in rules:
        if rule.spec.author != "browser" and (rule.spec.pattern, rule.spec.when) == (pattern, when):
            raise Z1Error(Code.DENIED, f"an agent's rule, {rule.id}, already has this match")
    if sum(rule.spec.author == "browser" for rule in rules) >= MAX_PANEL_RULES:
        raise Z1Error(Code.LIMIT, f"the panel already has its limit of {MAX_PANEL_RULES} rules")


def _own_rule(context: Context, rule_id: str) -> Rule:
    rule = next((rule for rule in context.rules.active() if rule.id == rule_id), None)
    if rule is None:
        raise Z1Error(Code.NOT_FOUND, "that rule has already ended")
    if rule.spec.author != "browser":
        raise Z1Error(Code.DENIED, f"rule {rule.id} belongs to an agent")
    return rule
