"""Five clips a class: `finetune`'s accuracy and its own estimate or, with --unknown, what it keeps and rejects.

Needs SKELETON_ZOO_DATA, with recordings/ and corpus/ beside it. To measure another version on the same draws, put it
first on PYTHONPATH. Takes about ten seconds a draw and set.
"""

import argparse

import numpy as np
from few_shot_sets import SETS, draw, half_taught

import skeleton_zoo as zoo


def accuracy(train, test, seed):
    model = zoo.finetune("pocket_gcn_general", train, seed=seed)
    truth = zoo.evaluate(model, test).recall
    low, high = getattr(model.report, "interval", (np.nan, np.nan))  # Version 0.1.0 has none.
    estimate = model.report.evaluation.recall
    return {"accuracy": truth, "estimate": estimate, "from": low, "to": high, "truth inside": low <= truth <= high}


def unknown(train, test, seed):
    result = zoo.evaluate(zoo.finetune("pocket_gcn_general", half_taught(train, seed), seed=seed), test)
    return {"taught kept": 1 - result.rejected, "untaught rejected": result.untaught_rejected}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--seeds", type=int, nargs="+", default=[100, 101, 102], help="one for each draw")
    parser.add_argument("--unknown", action="store_true", help="teach only half of the classes")
    arguments = parser.parse_args()
    measure = unknown if arguments.unknown else accuracy
    for name in arguments.sets:
        sides = SETS[name]()
        draws = [measure(*draw(*sides, seed), seed) for seed in arguments.seeds]
        columns = {column: 100 * np.array([each[column] for each in draws]) for column in draws[0]}
        cells = (f"{column} {each.mean():.1f} {each.round(1).tolist()}" for column, each in columns.items())
        print(name, *cells, sep=" | ", flush=True)
    print("In %: the mean, and each draw. Accuracies are means over classes.")


if __name__ == "__main__":
    main()
