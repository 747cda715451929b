"""From an .h5ad file, through a pretrained network, to the genes that tell its cell types apart.

Usage: genes.py CELLS.h5ad LABEL

Needs retino, anndata, torch and timm, which fetches ResNet-18's weights from Hugging Face.
"""

import sys

import anndata
import numpy as np
import retino
import timm
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

path, label = sys.argv[1:]
cells = anndata.read_h5ad(path)
types = cells.obs[label].to_numpy()
train, test = train_test_split(np.arange(len(types)), stratify=types, random_state=0)

layout = retino.GridLayout(
    scale="standard", image_size=(224, 224), rgb=True, data_format="channels_first"
).fit(cells[train])

# The network stays as it is. Only a linear classifier is trained, on its 512 features at 7x7 places.
network = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
with torch.no_grad():
    batches = (layout.transform(cells[start : start + 50]) for start in range(0, len(types), 50))
    features = torch.cat([network.forward_features(torch.tensor(each).float()) for each in batches])
pooled = features.mean((2, 3)).numpy()
head = LogisticRegression(max_iter=5000).fit(pooled[train], types[train])
print(f"ResNet-18 on images: {head.score(pooled[test], types[test]):.1%} of the test cells")
table = LogisticRegression(max_iter=5000).fit(cells.X[train], types[train])
print(f"logistic regression on the table: {table.score(cells.X[test], types[test]):.1%}")

# With a linear classifier, Grad-CAM is the features weighted by the class's coefficients.
weights = head.coef_ if len(head.classes_) > 2 else np.vstack([-head.coef_, head.coef_])
own = weights[np.searchsorted(head.classes_, types[test])]
maps = np.einsum("nf,nfhw->nhw", own, features[test].numpy()).clip(0)
for cell_type, scores in layout.column_scores(maps, types[test]).items():
    print(f"{cell_type}: {', '.join(list(scores)[:8])}")

layout.plot("modules.pdf", title="Gene modules")
layout.plot("class-means.pdf", data=cells, color=label)
