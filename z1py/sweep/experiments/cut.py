from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "cut",
    rank=58,
    forced_by="Ending a stream half way, cleanly and with an error",
    happens="breaks off",
    traits=Trait.FAILED | Trait.PARTIAL,
    answer=Answer("prepared"),
    is_rare=True,
)
