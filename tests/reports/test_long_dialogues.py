from skillsleuth.model.dialogue import depth
from skillsleuth.model.finding import SkillReport
from skillsleuth.workflows.results.settings import new_judge
from tests.support.catalogues import read, saved
from tests.support.exports import export_of, written


def test_many_findings_of_one_long_log_do_not_each_repeat_it(tmp_path, engines):
    quiet = [f"Tides,Kids,go {n},Shall we walk on?" for n in range(100)]
    links = [f"Tides,Kids,go on,Visit shop{n}.com to buy more." for n in range(6)]
    path = saved(tmp_path, "log.csv", "\n".join(["name,category,user,bot", *quiet, *links]))
    recording = read(path)[0].recording
    verdict = new_judge(engines).judge(recording, only=["kids-external-content"])
    assert list(map(depth, verdict.findings)) == list(range(101, 107))
    assert [len(finding.reproduce) for finding in verdict.findings] == [101, 102, 103, 51, 51, 51]
    export = export_of(SkillReport(recording, verdict))
    for name in ("text", "markdown", "junit", "json", "csv"):
        content = written(name, export)
        assert b"56 earlier turns" in b" ".join(content.split())
        assert content.count(b"go 17") == 3, name
