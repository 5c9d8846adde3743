"""Fits one of the product's small networks."""

import numpy as np
import torch

from fastsum.kernels.vector import UNITS
from fastsum.models.network import Network

MEMBERS = 8  # the units are trained in so many groups, each alone, and their outputs are averaged
BATCH, LEARNING_RATE = 512, 0.015


def fit_network(
    rows: np.ndarray, targets: np.ndarray, weights: np.ndarray, decay: float, steps: int, seed: int
) -> Network:
    """Targets are from 0 to 1. Features are standardized for training, and that is folded into the weights."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # so that sums have one order
    draws = np.random.default_rng(seed).choice(len(rows), (steps, BATCH), p=weights / weights.sum())
    mean, deviation = rows[draws[:20].ravel()].mean(0), rows[draws[:20].ravel()].std(0) + 0.01
    inputs, wanted = torch.tensor((rows - mean) / deviation), torch.tensor(targets, dtype=torch.float32)
    hidden, bias = torch.randn(rows.shape[1], UNITS) * rows.shape[1] ** -0.5, torch.zeros(UNITS)
    output, offset = torch.randn(MEMBERS, UNITS // MEMBERS) * 0.1, torch.full((MEMBERS,), -2.0)
    optimizer = torch.optim.Adam([layer.requires_grad_() for layer in (hidden, bias, output, offset)], fused=True)
    for step, drawn in enumerate(torch.tensor(draws)):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / steps)
        logits = ((inputs[drawn] @ hidden + bias).relu().view(BATCH, MEMBERS, -1) * output).sum(2) + offset
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, wanted[drawn, None].expand(-1, MEMBERS))
        optimizer.zero_grad()
        (loss + decay / MEMBERS * (hidden.square().sum() + output.square().sum())).backward()
        optimizer.step()
    scaled = hidden.detach().numpy() / deviation[:, None]
    first = np.vstack([scaled, bias.detach().numpy() - mean @ scaled])
    last = np.append(output.detach().numpy().ravel() / MEMBERS, offset.mean().item())
    return Network(first.round(4).astype(np.float32), last.round(4).astype(np.float32))
