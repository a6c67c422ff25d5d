from collections import Counter
from itertools import islice

from kubedrill.observers.customers.schedule import arrivals


def first(count, seed):
    return list(islice(arrivals(seed, ("a", "b", "c"), visits_per_s=6), count))


def test_every_journey_comes_equally_often_at_the_given_rate():
    visits = first(60, seed=1)
    assert Counter(journey for _, journey in visits) == {"a": 20, "b": 20, "c": 20}
    assert Counter(int(at) for at, _ in visits) == dict.fromkeys(range(10), 6)


def test_the_seed_decides_the_schedule():
    assert first(9, seed=1) == first(9, seed=1) != first(9, seed=2)
