"""Judges the states of one target. Each problem that it reports was seen on a fresh load."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from z1py.contract.sweep_results import State
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.views import has_the_same_parts, links_of, looks_the_same, retry_control
from z1py.sweep.experiments import Trait, experiments, has, state_with
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.targets import Target
from z1py.sweep.judging.verdicts import (
    Judgement,
    confirmed,
    is_the_same_fault,
    judge,
    with_lesser_faults,
)
from z1py.sweep.lanes.queue import Priority
from z1py.sweep.results.outcome import Outcome
from z1py.sweep.tasks import together
from z1py.sweep.trials.gathering import calls_to, evidence_about
from z1py.sweep.trials.layouts import Layouts
from z1py.sweep.trials.visiting import Seen, Sightings, Visiting
from z1py.sweep.visits.locating import Suspect, Whereabouts


class Trial:
    def __init__(
        self,
        screen: Screen,
        visiting: Visiting,
        layouts: Layouts,
        target: Target,
        states: list[State],
        priority: Priority,
    ) -> None:
        self.target = target
        self.states = states
        self.priority = priority
        self.seen: Sightings = {}
        self.outcomes: list[Outcome] = []
        self.is_ignored = False  # The page looks the same with this read's data and without it.
        self._screen = screen
        self._visiting = visiting
        self._layouts = layouts
        self._layout: list[str] = []
        self._healthy = visiting.healthy[:1]  # Another trial's second visit may end at any time.

    @property
    def needed(self) -> list[State]:
        """Its states, and those that they are compared with."""
        possible = [each for each in self.states if each not in self.target.obstacles]
        wanted = (each for state in possible for each in (*experiments()[state].references, state))
        due = (each for each in dict.fromkeys(wanted) if not has(each, Trait.RECOVERED))
        return [each for each in due if each not in self.target.obstacles]

    async def run(self, *, pictures_all: bool) -> None:
        """A finding is always pictured."""
        visiting, target = self._visiting, self.target
        if self.needed:
            work = [
                visiting.screen_states(
                    [target], self.needed, self.seen, self.priority, pictured=pictures_all
                )
            ]
            # With steps, the forced visits themselves show what differs from load to load.
            if not self._screen.policy.moves:
                work.append(self._visit_healthy_again())
            await together(work)
            if visiting.is_a_quiet_refresh([target], self.seen):  # The load has its other states.
                self.states = [state_with(Trait.PENDING), state_with(Trait.FAILED)]
            await self._try_to_recover()
            await self._try_other_ways()
            await self._add_references()
            await self._add_layout()
        await self._find_the_fields()
        first = self.evidence()
        judgements, stand_ins = await self._confirm(self._judge(self.states))
        if stand_ins:  # Only those were seen twice.
            second = self.evidence()
            for state in set(stand_ins.values()):
                judgements[state] = with_lesser_faults(first, second, state, judgements[state])
        self.outcomes = [
            self._outcome(state, each, stand_ins.get(state, state))
            for state, each in judgements.items()
        ]
        self.is_ignored = self._is_ignored()

    def follow(self, model: "Trial", seen: Sightings) -> None:
        """Takes the verdicts of another. `seen` has shown that its request is handled alike."""
        self.is_ignored = model.is_ignored
        for each in model.outcomes:
            own = seen.get(each.state)
            picture = own.pictures.picture_of(own.visit.final) if isinstance(own, Seen) else None
            self.outcomes.append(
                replace(each, target=self.target, picture=picture, whereabouts=Whereabouts())
            )

    def evidence(self, without: Collection[State] = ()) -> Evidence:
        seen = self.seen.items()
        forced = {s: e.visit for s, e in seen if isinstance(e, Seen) and s not in without}
        evidence = evidence_about(self._screen, self.target, self._healthy, forced)
        evidence.layout = self._layout
        return evidence

    async def _visit_healthy_again(self) -> None:
        await self._visiting.visit_healthy_again(self.priority)
        self._healthy = self._visiting.healthy

    async def _try_to_recover(self) -> None:
        """Only where a failure has brought a button."""
        recovered, failed = state_with(Trait.RECOVERED), self.seen.get(state_with(Trait.FAILED))
        if recovered not in self.states or recovered in self.target.obstacles:
            return
        if isinstance(failed, Seen) and retry_control(failed.visit.final, self._healthy[0].settled):
            await self._visit_afresh([recovered])
        elif len(self.states) > 1:
            self.states = [each for each in self.states if each != recovered]
        else:
            self.seen[recovered] = Judgement("skipped", "a failure brings no button to try again")

    async def _try_other_ways(self) -> None:
        for state, ways in self.target.healthy.prepared.items():
            while (
                len(ways) > 1 and state in self.seen and self._judge([state])[state].verdict == "ok"
            ):
                del ways[0]
                await self._visit_afresh([state])

    async def _find_the_fields(self) -> None:
        """Halves those that were edited, for as long as one half alone shows the fault."""
        for state, ways in self.target.healthy.prepared.items():
            found = self._judge([state])[state] if state in self.seen else None
            while (
                found and found.is_finding and (narrow := ways[0].narrowed_to) and ways[0].paths[1:]
            ):
                whole, seen, paths = ways[0], self.seen[state], list(ways[0].paths)
                for half in (paths[: len(paths) // 2], paths[len(paths) // 2 :]):
                    ways[0] = narrow(half)
                    await self._visit_afresh([state])
                    if self._judge([state])[state].verdict == found.verdict:
                        break
                else:
                    ways[0], self.seen[state] = whole, seen
                    break

    async def _add_references(self) -> None:
        """Those that a verdict turns out to depend on."""
        judgements, empty = self._judge(self.states), state_with(Trait.EMPTY)
        doubted = [s for s, each in judgements.items() if each.verdict not in ("ok", "skipped")]
        healthy = self.target.healthy
        has_a_choice = len(set(healthy.protocol.success_statuses(healthy.request))) > 1
        if healthy.is_made_up and has_a_choice and _may_reject_the_status(self.evidence()):
            await self._visit_healthy_again()
        # What an earlier failure has left in the app's state may show again beside an empty list.
        if isinstance(seen := self.seen.get(empty), Seen) and not seen.is_fresh:
            others = self._judge([each for each in doubted if each != empty], without=[empty])
            if any(each.verdict != judgements[state].verdict for state, each in others.items()):
                await self._visit_afresh([empty])
                fresh = self.seen[empty]
                if isinstance(fresh, Seen) and not looks_the_same(
                    fresh.visit.final, seen.visit.final
                ):
                    await self._visit_afresh(
                        [each for each in self.seen if not self._is_fresh(each)]
                    )

    async def _add_layout(self) -> None:
        """Only if a failure has cost the page its links, as this waits for the other pages."""
        healthy, seen = self._healthy[0].loaded, self.seen.items()
        failed = (e.visit.final for s, e in seen if isinstance(e, Seen) and has(s, Trait.FAILED))
        links = links_of(healthy)
        if any(len(links - links_of(view)) > len(links) / 2 for view in failed):
            self._layout = await self._layouts.without(self.target, healthy)

    async def _confirm(
        self, judgements: dict[State, Judgement]
    ) -> tuple[dict[State, Judgement], dict[State, State]]:
        """One state stands in for all that show the same fault. Also gives each one's stand-in."""
        stand_ins: dict[State, State] = {}
        unconfirmed = [state for state, each in judgements.items() if each.is_finding]
        while unconfirmed:
            stand_ins |= {state: state for state in unconfirmed}
            for state in unconfirmed:
                alike = (
                    e
                    for e in unconfirmed
                    if stand_ins[e] == e
                    if self._stands_in(e, state, judgements)
                )
                stand_ins[state] = next(alike)
            chosen = [each for each in unconfirmed if stand_ins[each] == each]
            were_fresh = [each for each in chosen if self._is_fresh(each)]
            await self._visit_afresh(chosen, [judgements[each] for each in chosen])
            second = self._judge(chosen)
            refuted = [each for each in chosen if second[each].verdict != judgements[each].verdict]
            for state in chosen:
                is_second = state in were_fresh
                judgements[state] = (
                    confirmed(judgements[state], second[state]) if is_second else second[state]
                )
            unconfirmed = [
                each
                for each in unconfirmed
                if stand_ins[each] in refuted and judgements[each].is_finding
            ]
        return judgements, stand_ins

    async def _visit_afresh(self, states: list[State], suspected: Sequence[Judgement] = ()) -> None:
        """A request that is held can still be given its first answer."""
        visiting, targets = self._visiting, [self.target]
        is_shared = visiting.may_share_loads(targets) and state_with(Trait.PENDING) in states[:1]
        for state in states:
            self.seen.pop(state, None)
        marks = [mark for each in suspected if each.fault for mark in each.fault.marks]
        names_code = any(each.blames in ("marks", "boundary", "router") for each in suspected)
        suspect = Suspect(marks, names_code)

        async def visit(some: list[State]) -> None:
            await visiting.visit(
                targets, some, self.seen, self.priority, pictured=True, suspect=suspect
            )
            if some[-1] not in self.seen:
                await visit(some[1:])

        together_with_the_first = (
            2
            if is_shared and all(experiments()[e].then in (None, "act again") for e in states[1:2])
            else 1
        )
        loads = [states[:together_with_the_first], *([e] for e in states[together_with_the_first:])]
        await together(map(visit, filter(None, loads)))

    def _stands_in(self, one: State, other: State, judgements: dict[State, Judgement]) -> bool:
        """What a shortcut has shown must also look the same, but for the words of a message."""
        first, second = judgements[one], judgements[other]
        if not (has(one, Trait.FAILED) and has(other, Trait.FAILED)):
            return one == other
        look_alike = first.view and second.view and has_the_same_parts(first.view, second.view)
        look_alike = look_alike and first.reason == second.reason
        return is_the_same_fault(first, second) and bool(look_alike or self._is_fresh(other))

    def _is_fresh(self, state: State) -> bool:
        return isinstance(seen := self.seen[state], Seen) and seen.is_fresh

    def _judge(
        self, states: list[State], without: Collection[State] = ()
    ) -> dict[State, Judgement]:
        evidence = self.evidence(without)
        return {state: self._mishap(state) or judge(evidence, state) for state in states}

    def _mishap(self, state: State) -> Judgement | None:
        if state in self.target.obstacles:
            return Judgement("skipped", self.target.obstacles[state])
        if isinstance(own := self.seen[state], Judgement):
            return own
        for reference in experiments()[state].references:
            if isinstance(lack := self.seen.get(reference), Judgement):
                return Judgement("unsure", f"in the state {reference}, {lack.reason}")
        return None

    def _outcome(self, state: State, judgement: Judgement, stand_in: State) -> Outcome:
        seen, view = self.seen.get(stand_in), judgement.view
        if not (isinstance(seen, Seen) and view):
            return Outcome(self.target, state, judgement)
        picture = None if seen.visit.is_frozen else seen.pictures.picture_of(view)
        own = self.seen[state]
        tries = calls_to(self.target, own.visit) if isinstance(own, Seen) else []
        seconds = tries[-1].at - tries[0].at if tries else 0
        return Outcome(
            self.target, state, judgement, picture, seen.whereabouts, self._layout, seconds
        )

    def _is_ignored(self) -> bool:
        lacking = (e for s, e in self.seen.items() if has(s, Trait.PENDING | Trait.EMPTY))
        views = [each.visit.final for each in lacking if isinstance(each, Seen)]
        healthy = [each.settled for each in self._healthy]
        is_alike = all(any(looks_the_same(view, each) for each in healthy) for view in views)
        return not self.target.healthy.is_write and bool(views) and is_alike


def _may_reject_the_status(evidence: Evidence) -> bool:
    """Whether the page may have taken a made-up success for a failure."""
    refused = [v for state, v in evidence.forced.items() if has(state, Trait.NOT_APPLIED)]
    successes = evidence.successes
    return not (successes and refused) or any(
        evidence.look_alike(each.final, successes[0].settled) for each in refused
    )
