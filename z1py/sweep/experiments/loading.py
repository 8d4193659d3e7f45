from z1py.sweep.experiments import Experiment, Trait

EXPERIMENT = Experiment(
    "loading",
    rank=10,
    forced_by="Holding the request",
    happens="is slow",
    traits=Trait.PENDING,
    answer=None,
    compared_with=(Trait.EMPTY,),
)
