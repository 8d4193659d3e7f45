from z1py.sweep.experiments import Experiment, Trait

EXPERIMENT = Experiment(
    "early",
    rank=72,
    forced_by="Saving while the read that fills the form is held",
    happens="is used before the data has come",
    traits=Trait.EARLY,
    answer=None,
    needs=("write", "form data"),
    then="act early",
    compared_with=(),
    is_rare=True,
)
