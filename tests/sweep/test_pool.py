import pytest

from z1py.sweep.lanes.pool import lanes_for


@pytest.mark.parametrize(("cores", "lanes"), [(1, 2), (2, 3), (4, 5), (16, 6)])
def test_there_are_as_many_lanes_as_keep_the_cores_busy(cores, lanes):
    assert lanes_for(cores) == lanes
