"""A student's answers to every exercise, written from the handout alone."""

import math
from collections import Counter

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def rnn_cell(x, h, W, U, b):
    return np.tanh(W @ x + U @ h + b)


def gru_cell(x, h, W, U, b_w, b_u):
    (x_r, x_z, x_n), (h_r, h_z, h_n) = np.split(W @ x + b_w, 3), np.split(U @ h + b_u, 3)
    r, z = sigmoid(x_r + h_r), sigmoid(x_z + h_z)
    return (1 - z) * np.tanh(x_n + r * h_n) + z * h


def lstm_cell(x, h, c, W, U, b):
    i, f, g, o = np.split(W @ x + U @ h + b, 4)
    c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
    return sigmoid(o) * np.tanh(c), c


def encoder(inputs, cell, state):
    rows = []
    for x in inputs:
        h, state = cell(x, state)
        rows.append(h)
    return np.array(rows)


def dot_scores(s, states):
    return [s @ h for h in states]


def general_scores(s, states, W):
    return np.array([s @ (W @ h) for h in states])


def additive_scores(s, states, W, U, v):
    return np.array([v @ np.tanh(W @ s + U @ h) for h in states])


def attention(scores, states, padding):
    powers = np.exp(scores - scores.max()) * ~padding
    weights = powers / powers.sum()
    return weights, weights @ states


def decoder_step(x, state, cell, attend):
    s, state = cell(x, state)
    return np.concatenate([attend(s), s]), state


def teacher_forced_loss(model, target):
    return -np.mean([model(target[:t])[token] for t, token in enumerate(target)])


def greedy_search(model, end, max_steps):
    tokens = []
    while len(tokens) < max_steps and end not in tokens:
        tokens.append(np.argmax(model(tokens)))
    return tokens


def beam_search(model, end, k, max_steps):
    live, finished = [([], 0.0)], []
    for _ in range(max_steps):
        longer = [([*p, i], total + x) for p, total in live for i, x in enumerate(model(p))]
        kept = sorted(longer, key=lambda one: -one[1])[:k]
        finished += [one for one in kept if one[0][-1] == end]
        live = [one for one in kept if one[0][-1] != end]
        if len(finished) >= k or not live:
            break
    return sorted(finished or live, key=lambda one: -one[1])[:k]


def normalised_score(logprob, length, alpha):
    return logprob / length**alpha


def clipped_precision(candidate, references, n):
    def count(words):
        return Counter(tuple(words[i : i + n]) for i in range(len(words) - n + 1))

    grams = count(candidate)
    matches = sum(min(times, max(count(r)[g] for r in references)) for g, times in grams.items())
    return matches / grams.total() if grams else 0


def brevity_penalty(candidate_length, reference_lengths):
    r = min(sorted(reference_lengths), key=lambda length: abs(length - candidate_length))
    return math.exp(1 - r / candidate_length) if candidate_length < r else 1


def self_attention(X, W_q, W_k, W_v):
    powers = np.tril(np.exp(X @ W_q @ (X @ W_k).T / math.sqrt(W_q.shape[1])))
    weights = powers / powers.sum(1, keepdims=True)
    return weights, weights @ X @ W_v
