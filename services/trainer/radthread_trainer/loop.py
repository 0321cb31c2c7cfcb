"""The training loop. It saves a checkpoint as it goes, and goes on from one that it finds."""

import json
from collections import defaultdict

import torch

from .batch import collate, read_steps
from .job import Job
from .loss import feature_losses, losses, total
from .network import Member

STEPS_PER_CHECKPOINT = 100
FEATURE_EPOCHS = 4
FEATURE_DOCUMENTS_PER_STEP = 16
FEATURE_LEARNING_RATE = 5e-3


def _optimizer(member: Member, job: Job) -> torch.optim.Optimizer:
    trained = [(name, parameter) for name, parameter in member.named_parameters() if parameter.requires_grad]
    groups = [
        {"params": [p for name, p in trained if (".pretrained." in name) == pretrained], "peak": peak}
        for pretrained, peak in ((True, job.learning_rate), (False, job.head_learning_rate))
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=job.weight_decay, fused=True)


def learn_features(member: Member, job: Job, device: torch.device) -> None:
    """Trains a new member's pair scorers on their features alone: in a minute, what takes the whole network epochs."""
    parameters = [*member.describer.attach.parameters(), *member.linker.parameters()]
    optimizer = torch.optim.AdamW(parameters, weight_decay=0.05, fused=True)
    for epoch in range(FEATURE_EPOCHS):
        path = job.folder / f"examples-{epoch % job.epochs}.jsonl"
        steps = read_steps(path, FEATURE_DOCUMENTS_PER_STEP, f"{job.seed} features {epoch}")
        for step, examples in enumerate(steps):
            optimizer.param_groups[0]["lr"] = FEATURE_LEARNING_RATE * (1 - (epoch + step / len(steps)) / FEATURE_EPOCHS)
            optimizer.zero_grad()
            torch.autograd.backward(total(feature_losses(member, collate(examples, device))) / len(examples))
            optimizer.step()


def train(member: Member, job: Job) -> None:
    """Prints one JSON line of progress at each checkpoint."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    member.to(device).train()
    optimizer = _optimizer(member, job)
    checkpoint = job.folder / "checkpoint.pt"
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        member.load_state_dict(saved["member"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]
    elif not job.parent:
        learn_features(member, job, device)

    recent: dict[str, list[float]] = defaultdict(list)
    for epoch in range(job.epochs):
        steps = read_steps(job.folder / f"examples-{epoch}.jsonl", job.documents_per_step, f"{job.seed} {epoch}")
        last = job.epochs * len(steps)
        for step, examples in enumerate(steps, start=epoch * len(steps) + 1):
            if step <= done:
                continue
            torch.manual_seed(job.seed * last + step)
            share = min(step / (job.warm_up_share * last), (last + 1 - step) / last / (1 - job.warm_up_share), 1)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * share
            parts = losses(member, collate(examples, device))
            optimizer.zero_grad()
            torch.autograd.backward(total(parts) / job.documents_per_step)
            torch.nn.utils.clip_grad_norm_(member.parameters(), 10.0, error_if_nonfinite=True)
            optimizer.step()

            for name, value in parts.items():
                recent[name].append(value.item() / len(examples))
            if step % STEPS_PER_CHECKPOINT == 0 or step == last:
                partial = checkpoint.with_suffix(".partial")
                torch.save({"member": member.state_dict(), "optimizer": optimizer.state_dict(), "done": step}, partial)
                partial.replace(checkpoint)
                means = {name: round(sum(values) / len(values), 2) for name, values in recent.items()}
                print(json.dumps({"step": step, "steps": last, "losses": means}), flush=True)
                recent.clear()
    member.cpu().eval()
