"""How a causal action matrix is to be learned."""

from dataclasses import dataclass

from planner.kitchen.layout import Kitchen

# The steps in the buffer and the iterations: Table A4's, and what a CPU does in about a minute.
PAPER_SIZE = 200_000, 500_000
CPU_SIZE = 20_000, 10_000


@dataclass(frozen=True)
class Training:
    """A size left at None is the paper's on a GPU, and the smaller one on a CPU."""

    source: str = "expert"  # a chef, "human", or "llm" for the language model playing alone
    steps: int | None = None
    iterations: int | None = None
    seed: int = 0

    def model_name(self, kitchen: Kitchen) -> str:
        sizes = f"{self.steps or 'auto'}-{self.iterations or 'auto'}"
        return f"paper-{kitchen.key}-{self.source}-{sizes}-{self.seed}"
