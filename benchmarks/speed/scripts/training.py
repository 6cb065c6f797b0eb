"""Prints a training step's median CPU seconds, and the last loss. Small tensors keep BLAS's share low."""

import time

import torch
from torch import nn

torch.manual_seed(0)
torch.set_num_threads(1)
convolutions = nn.Sequential(
    nn.Conv2d(3, 8, 3),
    nn.BatchNorm2d(8),
    nn.ReLU(),
    nn.MaxPool2d(2),
    nn.Conv2d(8, 16, 3),
    nn.GELU(),
    nn.Flatten(2),
)
recurrent, attention = (
    nn.LSTM(25, 16, batch_first=True),
    nn.TransformerEncoderLayer(16, 2, 32, batch_first=True),
)
modules = nn.ModuleList([convolutions, recurrent, attention])
optimizer = torch.optim.Adam(modules.parameters())
images, labels = torch.randn(32, 3, 16, 16), torch.randint(16, (32,))

seconds = []
for _ in range(150):
    start = time.process_time()
    optimizer.zero_grad()
    loss = nn.functional.cross_entropy(attention(recurrent(convolutions(images))[0]).mean(1), labels)
    loss.backward()
    optimizer.step()
    seconds.append(time.process_time() - start)
print(sorted(seconds)[len(seconds) // 2], loss.item())
