"""How a contract tells `theorems check PATH` what its implementations look like.

A sign is a list of terms with spaces between them. `a|b` holds if either does. A term is a deed,
such as `leaves-out` (`conformance.discovery.deeds` has them all), or words with the place where
one of them must stand, such as `named:jackknife,jk`. `boot*` is any word that starts so.

    named    the name of the routine or of its class    takes    its parameters
    sets     the variables that it assigns              returns  what it returns
    calls    what it calls, by the whole last name      offers   the methods of its class
    says     any of its text: names, strings, comments, and the name of its file

Whatever shows a sign is run, and is held to the contract. So a sign always includes a deed.
"""

from dataclasses import dataclass
from typing import Literal

# What takes the place of the data of top-level code: one sample, two samples, features and
# labels, or noise in place of the file that it loads.
Feed = Literal["sample", "samples", "examples", "noise"]


@dataclass(frozen=True)
class Sign:
    needs: str  # all of these terms
    never: str = ""  # none of these
    feed: Feed | None = None  # set if top-level code is lifted, around the first term of `needs`
    fallback: bool = False  # checked only where no other contract comes to a verdict
