"""The equations of each kind of attention."""

from seqlens.architecture import AttentionKind, RecurrentArchitecture, Shape

SCORE_TEXT: dict[AttentionKind, str] = {
    "none": "only s₀ carries the source",
    "dot": "eᵢ = sₜᵀ hᵢ",
    "general": "eᵢ = sₜᵀ W hᵢ",
    "additive": "eᵢ = vᵀ tanh(W sₜ₋₁ + U hᵢ)",
}
SCORE_LATEX: dict[AttentionKind, str] = {
    "none": r"s_0 = h_N",
    "dot": r"e_i = s_t^\top h_i",
    "general": r"e_i = s_t^\top W h_i",
    "additive": r"e_i = v^\top \tanh(W s_{t-1} + U h_i)",
}
KEY_TEXT: dict[AttentionKind, str] = {
    "none": "",
    "dot": "hᵢ",
    "general": "W hᵢ",
    "additive": "U hᵢ",
}


def score_latex(shape: Shape) -> str:
    if isinstance(shape, RecurrentArchitecture):
        return SCORE_LATEX[shape.attention]
    return r"e_i = q^\top k_i / \sqrt{d}"


def step_latex(kind: AttentionKind) -> str:
    """One decoding step, a line for each equation, in the order of computing."""
    state = r"s_t = \mathrm{cell}(y_{t-1},\ s_{t-1})"
    attend = [SCORE_LATEX[kind], r"\alpha = \mathrm{softmax}(e)", r"a_t = \sum_i \alpha_i h_i"]
    if kind == "none":
        lines, features = [state], "s_t"
    elif kind == "additive":
        lines = [*attend, r"s_t = \mathrm{cell}([y_{t-1}; a_t],\ s_{t-1})"]
        features = "[a_t; s_t]"
    else:
        lines, features = [state, *attend], "[a_t; s_t]"
    lines += [
        rf"o_t = \mathrm{{LayerNorm}}(\tanh(W_o {features} + b_o))",
        r"P(y_t) = \mathrm{softmax}(E\, o_t + b)",
    ]
    aligned = r" \\ ".join(line.replace("=", "&=", 1) for line in lines)
    return rf"\begin{{aligned}} {aligned} \end{{aligned}}"


TRANSFORMER_LATEX = (
    r"\begin{aligned} \mathrm{head} &= \mathrm{softmax}(Q K^\top / \sqrt{d})\, V \\ "
    r"x &\leftarrow x + \mathrm{SelfAttention}(\mathrm{LN}(x)) \\ "
    r"x &\leftarrow x + \mathrm{CrossAttention}(\mathrm{LN}(x),\ h) \\ "
    r"x &\leftarrow x + W_2\, \mathrm{relu}(W_1 \mathrm{LN}(x)) \\ "
    r"P(y_t) &= \mathrm{softmax}(E\, \mathrm{LN}(x) + b) \end{aligned}"
)
