"""The engines of the families that have a section of their own: see core/model.py."""

from ulam.search.core.weights import WeightsFile

WEIGHTS_FILE = WeightsFile(__file__)
