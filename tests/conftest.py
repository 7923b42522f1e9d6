"""With CI set, a test that lacks a program or a file fails where it would be skipped."""

import os

import pytest


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if report.skipped and os.environ.get("CI"):
        reason = report.longrepr[-1]
        if "does not apply" not in reason:
            report.outcome = "failed"
            report.longrepr = f"CI runs every test. {reason}"
