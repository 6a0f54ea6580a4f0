"""Faulty estimators, which the properties and simulations of the claims must notice.

A module of `tests.claims.faults`, named after a topic, registers each with `@fault`.
"""

from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from unittest import mock

import estimators

_BY_CLAIM = defaultdict(list)


@dataclass(frozen=True)
class Fault:
    name: str  # in `estimators`
    spoil: object  # takes the real thing and gives the faulty one

    @contextmanager
    def in_place(self):
        with mock.patch.object(estimators, self.name, self.spoil(getattr(estimators, self.name))):
            yield


def fault(name, *claim_ids):
    """Decorate a function from the real `estimators.<name>` to one that these claims must catch."""

    def register(spoil):
        for claim_id in claim_ids:
            _BY_CLAIM[claim_id].append(Fault(name, spoil))
        return spoil

    return register


def faults_for(claim):
    import_module(f"tests.claims.faults.{claim.topic.replace('-', '_')}")
    return _BY_CLAIM[claim.id]
