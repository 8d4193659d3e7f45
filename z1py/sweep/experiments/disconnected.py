from z1py.sweep.experiments import Experiment, Trait

EXPERIMENT = Experiment(
    "disconnected",
    rank=90,
    forced_by="Dropping a WebSocket or an open stream whose messages the page shows",
    happens="is dropped",
    traits=Trait.DISCONNECTED,
    answer=None,
    needs=("socket",),
    then="disconnect",
    compared_with=(),
    is_rare=True,
)
