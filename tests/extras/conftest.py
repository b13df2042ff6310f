"""These tests need PyTorch. scripts/test-extras installs it apart, and asks for them."""

import os

collect_ignore_glob = [] if os.environ.get("SKILLSLEUTH_TEST_EXTRAS") else ["test_*.py"]
