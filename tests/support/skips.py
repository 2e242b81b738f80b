"""A test that needs what is not installed is skipped, and the run ends by saying how to get it."""

from collections import Counter

import pytest

from mazebot_sim.errors import NotInstalled

LAST_SKIPPED = "mazebot/skipped"


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail a test that would be skipped.")
    parser.addoption(
        "--last-skipped", action="store_true", help="Run only the tests that the last run skipped."
    )


def pytest_collection_modifyitems(config, items):
    if config.getoption("last_skipped"):
        skipped = set(config.cache.get(LAST_SKIPPED, []))
        items[:] = [
            item
            for item in items
            if skipped & {ungrouped(node.nodeid) for node in item.listchain()}
        ]


def ungrouped(name):
    """Without the "@group" that xdist adds."""
    test, mark, group = name.rpartition("@")
    return test if mark and "]" not in group else name


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    return (yield from skipping_if_not_installed())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    return (yield from skipping_if_not_installed())


def skipping_if_not_installed():
    try:
        return (yield)
    except NotInstalled as missing:
        pytest.skip(str(missing))
    except ModuleNotFoundError as missing:
        if missing.name != "mujoco":
            raise
        pytest.skip("MuJoCo is not installed.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return failing_if_forbidden((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return failing_if_forbidden((yield), collector.config)


def failing_if_forbidden(report, config):
    if config.getoption("no_skips") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"--no-skips was given. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter, config):
    result = yield
    if hasattr(config, "workerinput"):
        return result
    skipped = terminalreporter.stats.get("skipped", [])
    if hasattr(config, "cache"):
        config.cache.set(LAST_SKIPPED, [ungrouped(report.nodeid) for report in skipped])
    if skipped:
        terminalreporter.section("skipped, for want of something that pip cannot install")
        reasons = Counter(report.longrepr[-1].removeprefix("Skipped: ") for report in skipped)
        for reason, count in reasons.most_common():
            terminalreporter.line(f"{count} skipped: {reason}")
        terminalreporter.line("Once you have it, `make test-skipped` runs just these.")
    return result
