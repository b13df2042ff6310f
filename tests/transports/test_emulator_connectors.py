import subprocess
import sys

import pytest

CHECK = """
import sys
from skillsleuth.model.options import AuditOptions
from skillsleuth.transports.registry import connector_for
connector_for(AuditOptions()).check_unattended()
print(*sys.modules)
"""


@pytest.mark.process
def test_checking_the_options_does_not_import_the_emulator():
    """A crawl's supervisor checks them, and runs no skill itself."""
    imported = subprocess.check_output([sys.executable, "-c", CHECK], text=True).split()
    assert "skillsleuth.transports.emulator_connectors" in imported
    assert "skillsleuth.emulator" not in imported
