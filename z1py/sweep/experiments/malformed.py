from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "malformed",
    rank=50,
    forced_by="A 200 with broken JSON, where the server sends JSON",
    happens="gets a broken reply",
    traits=Trait.FAILED,
    answer=Answer("text", 200, '{"data": [{"id": 1, "name": "'),
    needs=("own connection", "json"),
    is_told_apart_by_sender=True,
)
