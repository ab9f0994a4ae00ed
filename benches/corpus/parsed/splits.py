"""Assigns packages and synthetic systems to the training split or the test split."""

import hashlib

SPLITS = ("train", "test")
TEST_PERCENT = 20
# Chosen before any training, so that most languages get about TEST_PERCENT. Another seed invalidates the test scores
# of the existing weights.
SPLIT_SEED = 257


def get_split(origin: str) -> str:
    digest = hashlib.sha256(f"{SPLIT_SEED} {origin}".encode()).digest()
    return "test" if int.from_bytes(digest) % 100 < TEST_PERCENT else "train"
