from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "unauthorized",
    rank=60,
    forced_by="A 401. Only on request",
    happens="is refused",
    traits=Trait.FAILED | Trait.NOT_APPLIED | Trait.SESSION_ENDED,
    answer=Answer("text", 401, '{"error":"Unauthorized"}'),
    is_default=False,
)
