from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "error",
    rank=30,
    forced_by="A 500 or the protocol's own error, in the form that the client expects",
    happens="fails",
    traits=Trait.FAILED | Trait.NOT_APPLIED,
    answer=Answer("error", 500, "Internal Server Error"),
)
