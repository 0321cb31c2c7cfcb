import math

import pytest
import torch
from radthread_trainer.batch import Pairs
from radthread_trainer.loss import kind_loss, rank_loss


def pairs(spans, labels):
    return Pairs(torch.tensor(spans), torch.zeros(len(spans), 0), torch.tensor(labels))


def test_any_true_antecedent_counts_as_right():
    odds = torch.tensor([2.0, 3.0, 4.0])
    loss = rank_loss(odds.log(), pairs([[3, 0], [3, 1], [3, 2]], [1, 1, 0]), spans=4)
    assert loss.item() == pytest.approx(-math.log((2 + 3) / (1 + 2 + 3 + 4)))


def test_a_first_mention_is_right_to_have_no_antecedent():
    loss = rank_loss(torch.tensor([3.0]).log(), pairs([[1, 0]], [0]), spans=2)
    assert loss.item() == pytest.approx(-math.log(1 / 4))


@pytest.mark.parametrize(
    ("label", "knows_kinds", "knows_attributes", "right_classes"),
    [(1, True, True, 1), (1, False, True, 3), (0, True, True, 1), (0, False, False, 4)],
)
def test_classes_that_a_corpus_lacks_are_not_held_against_the_network(
    label, knows_kinds, knows_attributes, right_classes
):
    loss = kind_loss(
        torch.zeros(1, 7), torch.tensor([label]), torch.tensor([knows_kinds]), torch.tensor([knows_attributes])
    )
    assert loss.item() == pytest.approx(-math.log(right_classes / 7))
