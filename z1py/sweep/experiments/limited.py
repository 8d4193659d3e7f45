from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "limited",
    rank=54,
    forced_by="A 429, with `Retry-After: 30`",
    happens="is rate-limited",
    traits=Trait.FAILED | Trait.NOT_APPLIED,
    answer=Answer("error", 429, "Too Many Requests", {"retry-after": "30"}),
    is_rare=True,
    is_told_apart_by_sender=True,
)
