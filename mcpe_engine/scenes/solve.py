"""The Solve page's section of a scene."""

from mcpe_engine.scenes.section import EpisodeText, Name, Section


class SolveScene(Section):
    """Numbers are kept as typed, so that 1/3 stays exact."""

    text: EpisodeText = "A,0,B,0\nB,1\nB,1\nB,0"
    gamma: Name = "1"
    alpha: Name = "0.5"
    initial: Name = "0"
