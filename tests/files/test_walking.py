from skillsleuth.files.walking import walk_project
from tests.support.catalogues import saved


def test_a_walk_is_in_order_and_leaves_out_what_tools_put_there(tmp_path):
    for name in ("z.js", ".env", "b/x.js", "a/y.js", "a/node_modules/p.js", ".ask/c", ".git/HEAD"):
        saved(tmp_path, name, "")
    (tmp_path / "link").symlink_to("a")

    def walked(*skips):
        return [str(path.relative_to(tmp_path)) for path in walk_project(tmp_path, *skips)]

    assert walked() == [".env", "z.js", "a/y.js", "b/x.js"]
    assert walked(lambda folder: folder.name == "b") == [".env", "z.js", ".ask/c", "a/y.js"]
