import logging
import os
import signal
import sys

import pytest
from distributed import Client, LocalCluster

import ulam


@pytest.fixture(scope="module")
def cluster():
    ulam.odds("captive-queens", deals=1e4)  # The workers find the kernels cached.
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "silence_logs": logging.CRITICAL,
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as started:
        yield started


def same_counts(game, address, **arguments):
    there = ulam.odds(game, cluster=address, **arguments)
    here = ulam.odds(game, method="simulate", **arguments | {"progress": None})
    return (there.deals, there.hits) == (here.deals, here.hits)


def test_solved_games_and_users_functions(cluster, tmp_path):
    (tmp_path / "g.py").write_text(
        "import ulam\n"
        "def is_ace(card): return ulam.rank(card) == 1\n"
        "@ulam.game\n"
        "def g(deck): return is_ace(deck[0])\n"
    )
    assert same_counts(tmp_path / "g.py", cluster.scheduler_address, deals=1e5)
    assert same_counts("klondike-draw-1", cluster.scheduler_address, deals=200)


def test_a_killed_worker_changes_no_count(cluster):
    with Client(cluster) as client:
        victims = list(client.run(os.getpid).values())[:1]

    def kill(answer):
        if victims:
            assert answer.deals < 2e7
            os.kill(victims.pop(), signal.SIGKILL)

    assert same_counts("captive-queens", cluster.scheduler_address, deals=2e7, progress=kill)
    assert not victims


def test_a_local_cluster_starts_by_itself():
    assert same_counts("captive-queens", "local", deals=1e5, workers=1)


def test_without_the_extra_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ulam.UlamError, match=r'pip install ".\[cluster\]"'):
        ulam.odds("captive-queens", cluster="local")
