import json
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from helpers import ULAM, run

import ulam

# One interpreter loads the kernels, and forks a child for each run to be killed.
KILLER = """
import os, random, signal, sys, time, ulam
ulam.odds("captive-queens", deals=1e4, workers=1)
rng = random.Random(1)
for _ in range(20):
    if not (child := os.fork()):
        ulam.odds("captive-queens", deals=1e12, save=sys.argv[1])
    time.sleep(rng.uniform(0, 0.3))
    os.kill(child, signal.SIGKILL)
    assert os.waitpid(child, 0)[1] == signal.SIGKILL
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.db"


def query(path, sql):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql).fetchall()


def counts(answer):
    return answer.deals, answer.hits, answer.undecided


def test_a_run_killed_twenty_times_ends_like_an_unbroken_one(path):
    subprocess.run([sys.executable, "-c", KILLER, path], check=True)
    ((saved,),) = query(path, "SELECT sum(size) FROM batches")
    resumed = ulam.odds("captive-queens", deals=saved + 1000, save=path)
    assert counts(resumed) == counts(ulam.odds("captive-queens", deals=saved + 1000))


def test_two_processes_never_count_a_deal_twice(path):
    arguments = [*ULAM, "odds", "captive-queens", "--deals", "2e7", "--save", path, "--json"]
    both = [subprocess.Popen(arguments, stdout=subprocess.PIPE) for _ in range(2)]
    expected = ulam.odds("captive-queens", deals=2e7)
    assert [json.loads(each.communicate()[0])["hits"] for each in both] == [expected.hits] * 2
    assert query(path, "SELECT sum(size) FROM batches") == [(2e7,)]


def test_more_time_for_each_deal_extends_a_run(path):
    hasty = ulam.odds("golf", deals=20, deal_seconds=1e-6, save=path)
    assert len(query(path, "SELECT * FROM undecided")) == hasty.undecided > 0
    assert counts(ulam.odds("golf", deals=30, save=path)) == counts(ulam.odds("golf", deals=30))


def test_a_run_of_format_version_1_opens(path):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(Path(__file__).with_name("saved_run_v1.sql").read_text())
    resumed = ulam.odds("captive-queens", deals=2000, seed=5, save=path)
    assert counts(resumed) == counts(ulam.odds("captive-queens", deals=2000, seed=5))


@pytest.mark.parametrize(
    ("spoil", "arguments", "message"),
    [
        (None, {"seed": 1}, "another seed"),
        (None, {"set": {"stock.passes": 2}}, "stock.passes is 3, not 2"),
        (None, {"shuffle": "riffle:3"}, "another shuffle"),
        (lambda path: query(path, "PRAGMA user_version = 3"), {}, "needs a newer ulam"),
        (lambda path: query(path, "PRAGMA application_id = 0"), {}, "not a saved run"),
        (lambda path: path.write_text("my notes\n" * 50), {}, "not a saved run"),
        (lambda path: path.write_text("x"), {}, "not a saved run"),
    ],
)
def test_a_file_that_does_not_fit_is_named_and_left_alone(path, spoil, arguments, message):
    ulam.odds("captive-queens", deals=100, save=path)
    if spoil:
        spoil(path)
    before = path.read_bytes()
    with pytest.raises(ulam.UlamError, match=f"run.db: .*{message}"):
        ulam.odds("captive-queens", deals=200, save=path, **arguments)
    assert path.read_bytes() == before


def test_a_full_disk_is_named_and_loses_nothing(path):
    saved = ulam.odds("captive-queens", deals=1e4, save=path)
    done = run(
        *["odds", "captive-queens", "--save", path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert done.returncode == 2
    assert "run.db" in done.stderr
    assert "disk full" in done.stderr
    assert counts(ulam.odds("captive-queens", deals=1e4, save=path)) == counts(saved)
