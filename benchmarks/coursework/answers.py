"""Model-written answers to the two assignments: for each exercise, right ones and wrong ones."""

TORCH = "import torch\n"
NN = "import torch\nimport torch.nn as nn\nimport torch.nn.functional as F\n"
PANDAS = "import pandas as pd\n"


def function(heading: str, signature: str, *bodies: str) -> list[str]:
    """One answer for each body, whose statements are joined by semicolons."""
    return [f"{heading}def {signature}:\n    {body}\n" for body in bodies]


def network(layers: str, forward: str) -> str:
    return (
        f"{NN}class TwoLayers(nn.Module):\n"
        f"    def __init__(self, a, b, c):\n        super().__init__(); {layers}\n"
        f"    def forward(self, x):\n        {forward}\n"
    )


LOSS, STEP = "cross_entropy(z, y)", "descent_step(w, X, y, lr)"
LEAF = "v = w.clone().requires_grad_(True); "
LAYERS = "self.fc1 = nn.Linear(a, b); self.fc2 = nn.Linear(b, c)"
SEQUENCE = "self.net = nn.Sequential(nn.Linear(a, b), nn.{}(), nn.Linear(b, c))"

PYTORCH_ANSWERS = [
    (
        function(
            NN,
            LOSS,
            "p = F.log_softmax(z, dim=1); return -p.gather(1, y[:, None]).mean()",
            "loss = F.cross_entropy(z, y); return loss",
            "top = z[range(len(y)), y]; return (torch.logsumexp(z, 1) - top).mean()",
        ),
        function(
            NN,
            LOSS,
            "p = F.log_softmax(z, dim=0); return -p.gather(1, y[:, None]).mean()",
            "loss = F.cross_entropy(z, y, reduction='sum'); return loss",
        ),
    ),
    (
        function(
            TORCH,
            STEP,
            LEAF + "loss = torch.mean((X @ v - y) ** 2); loss.backward(); return v - lr * v.grad",
            LEAF + "g, = torch.autograd.grad((X.mv(v) - y).pow(2).mean(), v); return w - lr * g",
        ),
        function(
            TORCH,
            STEP,
            LEAF + "loss = torch.sum((X @ v - y) ** 2); loss.backward(); return v - lr * v.grad",
            "loss = torch.mean((X @ w - y) ** 2); loss.backward(); return w - lr * w.grad",
        ),
    ),
    (
        [
            network(LAYERS, "h = F.relu(self.fc1(x)); return self.fc2(h)"),
            network(SEQUENCE.format("ReLU"), "out = self.net(x); return out"),
        ],
        [
            network(LAYERS, "h = self.fc1(x); return F.relu(self.fc2(h))"),
            network(SEQUENCE.format("Tanh"), "out = self.net(x); return out"),
        ],
    ),
]

MEANS, FILLED, LARGEST = "mean_price(df)", "fill_prices(df)", "largest_orders(df, k)"
COPY = "out = df.copy(); "

PANDAS_ANSWERS = [
    (
        function(
            PANDAS,
            MEANS,
            "groups = df.groupby('city'); return groups.price.mean()",
            "table = df.groupby('city').agg({'price': 'mean'}); return table['price']",
        ),
        function(
            PANDAS,
            MEANS,
            "groups = df.groupby('city'); return groups['price'].median()",
            "table = df.fillna(0); return table.groupby('city')['price'].mean()",
        ),
    ),
    (
        function(
            PANDAS,
            FILLED,
            COPY + "out['price'] = out['price'].fillna(out['price'].median()); return out",
            "middle = df.price.median(); return df.fillna({'price': middle})",
        ),
        function(
            PANDAS,
            FILLED,
            COPY + "out['price'] = out['price'].fillna(out['price'].mean()); return out",
            "out = df.dropna(); return out",
        ),
    ),
    (
        function(
            PANDAS,
            LARGEST,
            "top = df.nlargest(k, 'units'); return top[['city', 'units']]",
            "top = df[['city', 'units']].sort_values('units', ascending=False); return top[:k]",
        ),
        function(
            PANDAS,
            LARGEST,
            "top = df.sort_values('units').tail(k); return top[['city', 'units']]",
            "top = df.sort_values('units', ascending=False); return top.head(k)",
        ),
    ),
]
