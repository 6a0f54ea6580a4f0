"""Time `theorems verify` as a whole, the six headline claims, and each proof from a cold start."""

import os
import subprocess
import sys
import time

import theorems
from tests.headlines import HEADLINES


def seconds(*args):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "theorems", *args], check=True, capture_output=True)
    return time.perf_counter() - start


def cold_proof_seconds(claim):
    """In a fork, so that no proof profits from the lemmas and normal forms of another."""
    if (child := os.fork()) == 0:
        os._exit(0 if claim.proof.result.checked else 1)
    _, status, usage = os.wait4(child, 0)
    assert status == 0, claim.id
    return usage.ru_utime + usage.ru_stime


def main():
    proved = (claim for claim in theorems.catalogue().values() if claim.proof)
    proofs = sorted((cold_proof_seconds(claim), claim.id) for claim in proved)
    rows = [
        ("`theorems verify`", seconds("verify"), 30),
        ("the six headline claims", seconds("verify", *HEADLINES), 10),
        (f"the median of {len(proofs)} proofs", proofs[len(proofs) // 2][0], 1),
        *((f"the proof of {claim_id}", time, 1) for time, claim_id in proofs[:-4:-1]),
        ("`theorems --help`", seconds("--help"), 1),
    ]
    print("| work | seconds | target |\n|---|---|---|")
    for work, measured, target in rows:
        print(f"| {work} | {measured:.2f} | under {target} |")
    return int(any(measured >= target for _, measured, target in rows))


if __name__ == "__main__":
    sys.exit(main())
