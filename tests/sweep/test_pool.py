import math

import pytest

from z1py.sweep.lanes.pool import lanes_for


@pytest.mark.parametrize(
    ("load_seconds", "cores", "lanes"),
    [(0, 2, 5), (0.15, 2, 5), (0.3, 2, 4), (4, 2, 3), (math.inf, 1, 2), (0.1, 4, 6), (4, 16, 6)],
)
def test_a_page_that_keeps_the_cores_busy_gets_fewer_lanes(load_seconds, cores, lanes):
    assert lanes_for(load_seconds, cores) == lanes
