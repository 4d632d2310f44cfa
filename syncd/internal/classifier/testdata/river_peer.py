"""Runs one of River's learners test-then-train, for the benchmarks.

Reads a JSON object with "learner", "labels", and either "texts" or "vectors" (lists of feature ids).
Prints the accuracy, and the seconds that the loop alone took.
"""

import json
import sys
import time

from river import feature_extraction, naive_bayes, tree

# Up to this many features, a tree is also told which ones are absent, as it cannot split on them otherwise.
DENSE_LIMIT = 100


def main() -> None:
    task = json.load(sys.stdin)
    model = {
        "nb": naive_bayes.MultinomialNB(),
        "ht": tree.HoeffdingTreeClassifier(),
        "hat": tree.HoeffdingAdaptiveTreeClassifier(seed=1),
    }[task["learner"]]
    if "texts" in task:
        posts, features_of = task["texts"], feature_extraction.BagOfWords().transform_one
    else:
        known = {feature for vector in task["vectors"] for feature in vector}
        absent = dict.fromkeys(known, 0) if len(known) <= DENSE_LIMIT else {}
        posts, features_of = [absent | dict.fromkeys(vector, 1) for vector in task["vectors"]], lambda x: x

    right, began = 0, time.perf_counter()
    for post, label in zip(posts, task["labels"]):
        features = features_of(post)
        right += model.predict_one(features) == label
        model.learn_one(features, label)
    json.dump({"accuracy": right / len(posts), "seconds": time.perf_counter() - began}, sys.stdout)


main()
