"""From an .h5ad file, through a small CNN, to the genes that mark each cell type.

Usage: genes.py CELLS.h5ad LABEL

Needs retino, anndata and torch.
"""

import sys

import anndata
import numpy as np
import retino
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from torch import nn

path, label = sys.argv[1:]
cells = anndata.read_h5ad(path)
types, codes = np.unique(cells.obs[label].astype(str), return_inverse=True)
train, test = train_test_split(np.arange(len(codes)), stratify=codes, random_state=0)

# The layout and the scale are learnt from the training cells alone.
layout = retino.GridLayout(scale="standard", data_format="channels_first").fit(cells[train])
images, targets = torch.tensor(layout.transform(cells)).float(), torch.tensor(codes)

torch.manual_seed(0)
network = nn.Sequential(
    nn.Dropout(0.2),
    nn.Conv2d(1, 16, 3, padding=1),
    nn.ReLU(),
    nn.AvgPool2d(2),
    nn.Flatten(),
    nn.LazyLinear(len(types)),
)
optimiser = torch.optim.Adam(network.parameters())
for _ in range(20):
    for batch in torch.tensor(train)[torch.randperm(len(train))].split(32):
        optimiser.zero_grad()
        guesses = network(images[batch])
        nn.functional.cross_entropy(guesses, targets[batch], label_smoothing=0.1).backward()
        optimiser.step()

new = images[test].requires_grad_()
guesses = network.eval()(new)
print(f"CNN: {(guesses.argmax(1) == targets[test]).float().mean():.1%} of the test cells right")
flat = images.flatten(1).numpy()
linear = LogisticRegression(max_iter=5000).fit(flat[train], codes[train])
print(f"Logistic regression: {linear.score(flat[test], codes[test]):.1%}")

# Gradient times input says how much each pixel adds to the score of the cell's own type.
guesses[range(len(test)), targets[test]].sum().backward()
saliency = new.grad * new
for cell_type, scores in layout.column_scores(saliency, types[codes[test]]).items():
    print(f"{cell_type}: {', '.join(list(scores)[:6])}")

layout.plot("modules.png", title="Gene modules")
layout.plot("class-means.png", data=cells, color=label)
