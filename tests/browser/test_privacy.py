from skillsleuth.browser.driver import prepare_profile


def test_a_profile_folder_that_was_made_beforehand_becomes_private(tmp_path):
    (profile := tmp_path / "ann").mkdir()
    profile.chmod(0o755)
    prepare_profile(profile)
    assert profile.stat().st_mode & 0o777 == 0o700
