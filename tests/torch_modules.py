"""Modules with the `forward` methods that students write. Importing this needs PyTorch."""

from functools import partial

import torch
from torch import nn
from torch.nn import functional as F  # noqa: N812
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

WORDS, WIDTH, UNITS, CLASSES = 11, 3, 4, 5


class Classifier(nn.Module):
    """An embedding, a recurrent layer and a dense one, with `head(self, out, h, x)` between."""

    def __init__(self, head, kind=nn.GRU, *, wide=1, embedding=None, **settings):
        super().__init__()
        self.head = head
        self.embedding = nn.Embedding(WORDS, WIDTH, **(embedding or {}))
        self.rnn = kind(WIDTH, UNITS, **{"batch_first": True} | settings)
        self.dropout = nn.Dropout(0.5)
        self.fc = nn.Linear(int(UNITS * wide * (1 + self.rnn.bidirectional)), CLASSES)

    def forward(self, x):
        out, h = self.rnn(self.dropout(self.embedding(x)))
        return self.head(self, out, h, x)


def last_output(self, out, *_):
    return self.fc(self.dropout(out[:, -1, :]))


def last_state(self, _, h, __):
    return self.fc((h[0] if isinstance(h, tuple) else h)[-1])


def both_states(self, _, h, __):
    h = h[0] if isinstance(h, tuple) else h
    return self.fc(torch.cat((h[-2, :, :], h[-1, :, :]), dim=1))


def mean(self, out, *_):
    return self.fc(out.mean(dim=1))


def every_step(self, out, *_):
    return self.fc(out)


def masked_mean(self, out, _, x):
    mask = (x != 0).unsqueeze(-1).float()
    return self.fc((out * mask).sum(1) / mask.sum(1).clamp(min=1e-9))


def at_each_length(self, out, _, x):
    return self.fc(out[torch.arange(len(x)), (x > 0).sum(1) - 1])


def gathered(self, out, _, x):
    last = (x.ne(0).sum(1) - 1).view(-1, 1, 1).expand(-1, 1, out.size(2))
    return self.fc(out.gather(1, last).squeeze(1))


class Packed(Classifier):
    def forward(self, x, lengths):
        first = self.rnn.batch_first
        packed = pack_padded_sequence(self.embedding(x), lengths.cpu(), first, enforce_sorted=False)
        out, h = self.rnn(packed)
        return self.head(self, pad_packed_sequence(out, batch_first=first)[0], h, x)


class Masked(Classifier):
    def forward(self, x, mask):
        out, _ = self.rnn(self.embedding(x))
        kept = out.masked_fill(~mask[..., None], 0.0)
        return self.fc(kept.sum(dim=1) / mask.sum(dim=1, keepdim=True))


class HandedState(Classifier):
    """Answers at every step, and then keeps the last answer."""

    def forward(self, x, hidden):
        out, hidden = self.rnn(self.embedding(x.long()), hidden)
        out = torch.sigmoid(self.fc(out.contiguous().view(-1, UNITS))[:, 0])
        return out.view(x.size(0), -1)[:, -1], hidden

    def init_hidden(self, batch_size):
        weight = next(self.parameters()).data
        return tuple(weight.new(2, batch_size, UNITS).zero_().to("cuda") for _ in range(2))


class Writer(Classifier):
    def forward(self, x, state):
        out, state = self.rnn(self.embedding(x), state)
        return self.fc(out.reshape(-1, out.size(2))), state


class Tagger(Classifier):
    def forward(self, sentence):
        out, _ = self.rnn(self.embedding(sentence).view(len(sentence), 1, -1))
        return F.log_softmax(self.fc(out.view(len(sentence), -1)), dim=1)


class OneHot(Classifier):
    def __init__(self):
        super().__init__(last_output)
        self.embedding, self.rnn = None, nn.RNN(WORDS, UNITS, batch_first=True)

    def forward(self, x):
        return self.fc(self.rnn(F.one_hot(x, WORDS).float())[0][:, -1])


class Forecaster(nn.Module):
    def __init__(self, width=2):
        super().__init__()
        self.lstm = nn.LSTM(width, UNITS, 2, batch_first=True, dropout=0.3)
        self.head = nn.Sequential(nn.Linear(UNITS, 6), nn.ReLU(True), nn.Linear(6, 1, bias=False))

    def forward(self, x):
        h0 = torch.zeros(2, x.size(0), UNITS, dtype=x.dtype, device=x.device).requires_grad_()
        out, _ = self.lstm(x, (h0.detach(), torch.zeros_like(h0)))
        return self.head(out[:, -1]).squeeze(-1)


class CellLoop(nn.Module):
    def __init__(self, kind):
        super().__init__()
        self.embedding = nn.Embedding(WORDS, WIDTH)
        self.lower, self.upper = kind(WIDTH, UNITS), nn.RNNCell(UNITS, UNITS, nonlinearity="relu")
        self.fc = nn.Linear(UNITS, CLASSES)

    def forward(self, x):
        lower, upper, outputs = None, None, []
        for word in x.unbind(1):
            lower = self.lower(self.embedding(word), lower)
            upper = self.upper(lower[0] if isinstance(lower, tuple) else lower, upper)
            outputs.append(self.fc(upper))
        return torch.stack(outputs, dim=1)


class ByHand(nn.Module):
    """`step(self, x, h)` gives the next state."""

    def __init__(self, step, *, averaged=False):
        super().__init__()
        self.step, self.averaged = step, averaged
        self.embedding = nn.Embedding(WORDS, WIDTH)
        self.i2h, self.h2h = nn.Linear(WIDTH, UNITS), nn.Linear(UNITS, UNITS)
        self.z, self.r, self.n = (nn.Linear(WIDTH + UNITS, UNITS) for _ in range(3))
        self.fc = nn.Linear(UNITS, CLASSES)

    def forward(self, x):
        embedded = self.embedding(x)
        h, states = torch.zeros(len(x), UNITS), torch.zeros(len(x), x.shape[1], UNITS)
        for t in range(x.shape[1]):
            h = self.step(self, embedded[:, t], h)
            states[:, t] = h
        return self.fc(states.mean(1) if self.averaged else h)


def two_layers(self, x, h):
    return torch.tanh(self.i2h(x) + self.h2h(h))


def one_layer(self, x, h):
    return F.relu(self.n(torch.cat((x, h), 1)))


def matrices(self, x, h):
    total = h @ self.h2h.weight
    total += x @ self.i2h.weight.T + self.i2h.bias
    return total.tanh_()


def gated(self, x, h):
    both = torch.cat([x, h], dim=-1)
    z, r = torch.sigmoid(self.z(both)), torch.sigmoid(self.r(both))
    return z * h + (1 - z) * torch.tanh(self.n(torch.cat([x, r * h], dim=-1)))


def gated_other_way(self, x, h):
    both = torch.cat([x, h], dim=-1)
    z, r = torch.sigmoid(self.z(both)), torch.sigmoid(self.r(both))
    return (1 - z) * h + z * torch.tanh(self.n(torch.cat([x, r * h], dim=-1)))


class OneStep(nn.Module):
    """Its caller has the loop."""

    def __init__(self):
        super().__init__()
        self.i2h, self.h2h = nn.Linear(WIDTH, UNITS), nn.Linear(UNITS, UNITS)
        self.h2o, self.softmax = nn.Linear(UNITS, CLASSES), nn.LogSoftmax(dim=1)

    def forward(self, x, hidden):
        hidden = F.tanh(self.i2h(x) + self.h2h(hidden))
        return self.softmax(self.h2o(hidden)), hidden

    def initHidden(self):  # noqa: N802
        return torch.zeros(1, UNITS)


class FixedLength(Classifier):
    def __init__(self):
        super().__init__(last_output)
        self.seq_len = 9

    def forward(self, x):
        return self.fc(self.rnn(self.embedding(x).view(-1, self.seq_len, WIDTH))[0][:, -1])


def dense():
    layers = nn.Linear(WIDTH, 6), nn.Tanh(), nn.Dropout(), nn.Linear(6, 6), nn.Linear(6, 2)
    return nn.Sequential(nn.Flatten(), *layers, nn.Softmax(dim=1))


def made(make):
    """The same weights each time."""
    with torch.random.fork_rng():
        torch.manual_seed(0)
        return make()


PADDED = {"padding_idx": 0}
MODULES = {
    "rnn": partial(Classifier, last_output, nn.RNN),
    "relu stack": partial(Classifier, last_state, nn.RNN, nonlinearity="relu", num_layers=3),
    "gru": partial(Classifier, lambda m, _, h, __: m.fc(h.squeeze(0)), embedding=PADDED),
    "lstm without bias": partial(Classifier, last_state, nn.LSTM, bias=False),
    "gru without bias": partial(Classifier, last_state, bias=False),
    "max_norm": partial(Classifier, last_output, embedding={"max_norm": 1.0}),
    "steps first": partial(Classifier, lambda m, out, *_: m.fc(out[-1]), batch_first=False),
    "both ways": partial(Classifier, both_states, nn.LSTM, bidirectional=True, num_layers=2),
    "both ways, sliced": partial(
        Classifier,
        lambda m, out, *_: m.fc(torch.cat((out[:, -1, :UNITS], out[:, 0, UNITS:]), 1)),
        bidirectional=True,
    ),
    "last position": partial(Classifier, last_output, bidirectional=True),
    "mean": partial(Classifier, mean, nn.LSTM, bidirectional=True),
    "pooled": partial(
        Classifier, lambda m, out, *_: m.fc(F.adaptive_avg_pool1d(out.mT, 1).flatten(1))
    ),
    "every step": partial(Classifier, every_step, bidirectional=True),
    "classes before steps": partial(Classifier, lambda m, out, *_: m.fc(out).permute(0, 2, 1)),
    "no head": partial(Classifier, lambda _, out, *__: out),
    "relu before the head": partial(Classifier, lambda m, out, *_: m.fc(F.relu(out[:, -1]))),
    "softmax": partial(Classifier, lambda *given: last_output(*given).softmax(-1)),
    "masked mean": partial(Classifier, masked_mean),
    "masked mean, both ways": partial(Classifier, masked_mean, bidirectional=True),
    "at each length": partial(Classifier, at_each_length),
    "gathered": partial(Classifier, gathered, nn.LSTM),
    "packed": partial(
        Packed, both_states, nn.LSTM, embedding=PADDED, bidirectional=True, batch_first=False
    ),
    "packed tagger": partial(Packed, every_step, embedding=PADDED, bidirectional=True),
    "packed, no padding row": partial(Packed, last_state),
    "given a mask": partial(Masked, None, embedding=PADDED),
    "handed a state": partial(HandedState, None, nn.LSTM, num_layers=2),
    "writer": partial(Writer, None, nn.LSTM),
    "tagger": partial(Tagger, None, nn.LSTM, batch_first=False),
    "one-hot": OneHot,
    "numbers": Forecaster,
    "float64": lambda: Forecaster(1).double(),
    "gru cells": partial(CellLoop, nn.GRUCell),
    "lstm cells": partial(CellLoop, nn.LSTMCell),
    "by hand": partial(ByHand, two_layers),
    "by hand, joined": partial(ByHand, one_layer, averaged=True),
    "by hand, matrices": partial(ByHand, matrices),
    "by hand, gated": partial(ByHand, gated, averaged=True),
    "one step": OneStep,
    "fixed length": FixedLength,
    "dense": dense,
}
