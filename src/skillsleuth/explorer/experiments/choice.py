"""The experiments that a transport allows, the most telling first."""

from skillsleuth.explorer.experiments.experiment import Experiment
from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.planner import Planner


def experiments_for(navigator: Navigator, planner: Planner, *, thorough: bool) -> list[Experiment]:
    experiments: list[Experiment] = []
    return experiments
