from z1py.sweep.experiments import Experiment, Trait

EXPERIMENT = Experiment(
    "repeat",
    rank=70,
    forced_by="Acting again while the write is held",
    happens="is used twice",
    traits=Trait.REPEATED,
    answer=None,
    needs=("write",),
    then="act again",
    compared_with=(Trait.PENDING,),
)
