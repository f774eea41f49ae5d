"""A pasted matrix is read rightly, or refused with its true cause."""

import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from tests.models import dense, model
from webapp import limits
from webapp.drawing.wording import one_line
from webapp.errors import Refusal
from webapp.text.matrices import parse_matrix, parse_number, parse_pasted

# Each of these is the matrix 1.5 −2; 0 4.
SAME = [
    "1.5 −2; 0 4",
    "1,5\t-2\r\n0\t4\r\n",
    "1,5;-2\n0;4",
    "1,5 -2\n0 4",
    "\ufeffsep=;\n1,5;-2;\n\n0;4;\n;;",
    '"1.5","-2"\n"0","4"',
    '"1,5","-2"\n"0","4"',
    "\t1.5\t\t-2\n\t0\t\t4",
    "3/2\u00a0-2\n0 8/2",
    "| a | b |\n|---|---|\n| 1.5 | -2 |\n| 0 | 4 |",
    "```python\n[[1.5, -2], [0, 4e0]]\n```",
    '"W": [\n [\n  1.5,\n  -2\n ],\n [\n  0,\n  4\n ]\n],',
    # Python
    "W = [[1.5, -2], [0, 4]]",
    "((3 / 2, -2), (0, 4))",
    "self.W_xh = np.array([[1.5, -2],  # first unit\n  [0, 4]], np.float32)  # 2 by 2",
    "parameters['W1'] = np.asarray([[1.5, -2], [0, 4]], dtype='float32')",
    ">>> W.T\narray([[ 1.5, -2. ],\n       [ 0. ,  4. ]])\n>>> ",
    ">>> W = np.array([[1.5, -2],\n...               [0, 4]])",
    "In [3]: W\nOut[3]: \narray([[1.5, -2.],\n [0., 4.]], shape=(2, 2))",
    "[[np.float64(1.5), np.float64(-2.0)], [np.float64(0.0), np.float64(4.0)]]",
    "[array([1.5, -2.]), array([0., 4.])]",
    "np.matrix('1.5 -2; 0 4')",
    "[[[1.5, -2]], [[0, 4]]]",
    "array([[1.5, -2.],\n [0., 4.]], dtype=float32),",
    "[array([[1.5, -2.],\n [0., 4.]], dtype=float32),",
    "1.5, -2], [0, 4",
    "Matrix([\n[3/2, -2],\n[  0,  4]])",
    "⎡3/2  -2⎤\n⎢       ⎥\n⎣ 0   4 ⎦",
    "np.array([[1.5, -2], [0, 4]]).astype(np.float32)",
    # Arithmetic
    "-np.array([[-1.5, 2], [0, -4]])",
    "0.5 * np.array([[3, -4], [0, 8]])",
    "W = -0.1*np.array([[-15, 20], [0, -40]])",
    "np.array([[3, -4], [0, 8]]) / 2",
    "np.array([[-3, 4], [0, -8]]) * -0.5",
    "(1/2) * np.array([[3, 0], [-4, 8]]).T",
    "np.transpose([[1.5, 0], [-2, 4]])",
    "-np.transpose(np.array([[-1.5, 0], [2, -4]]))",
    "np.array([[1.5, -2], [0, 4]]).T.T",
    "(2 * torch.tensor([[0.75, 0], [-1, 2]])).t()",
    "½ [3 -4; 0 8]",
    # PyTorch, TensorFlow and JAX
    "Parameter containing:\ntensor([[ 1.5000, -2.0000],\n [ 0.0000,  4.0000]], requires_grad=True)",
    "tensor([[1.5, -2.],\n [0., 4.]], device='cuda:0',\n dtype=torch.float64, grad_fn=<Mm0>)",
    "nn.Parameter(torch.FloatTensor([[1.5, -2], [0, 4]]))",
    "<tf.Variable 'k:0' shape=(2, 2) dtype=float32, numpy=\narray([[1.5, -2.],\n [0., 4.]])>",
    "<tf.Tensor: shape=(2, 2), dtype=float32, numpy=\narray([[1.5, -2.],\n [0., 4.]])>",
    "tf.Tensor(\n[[ 1.5 -2. ]\n [ 0.   4. ]], shape=(2, 2), dtype=float32)",
    "<Variable path=rnn/kernel, shape=(2, 2), dtype=float32, value=[[ 1.5 -2. ]\n [ 0.  4. ]]>",
    "Array([[1.5, -2.], [0., 4.]], dtype=float32, weak_type=True)",
    # pandas
    "     0    1\n0  1.5 -2.0\n1  0.0  4.0",
    "        h1   h2\ngood  1.5 -2.0\nbad   0.0  4.0\n\n[2 rows x 2 columns]",
    ",0,1\n0,1.5,-2\n1,0,4",
    '"","V1","V2"\n"1",1.5,-2\n"2",0,4',
    "x1,x2\n1.5,-2\n0,4",
    "good\t1.5\t-2\nbad\t0\t4",
    # MATLAB, Octave, Julia, R and Mathematica
    "w = [1.5 -2; 0 4];",
    "w = [1.5, ...\n -2;\n 0, 4]; % weights",
    "[1.5 0; -2 4]'",
    ">> W\n\nW =\n\n    1.5000   -2.0000\n         0    4.0000\n",
    "ans =\n\n   1.0e+03 *\n\n    0.0015   -0.0020\n         0    0.0040",
    "W =\n\n Column 1:\n\n   1.5\n   0\n\n Column 2:\n\n  -2\n   4\n",
    "julia> W = [1.5 -2; 0 4]\n2×2 Matrix{Float64}:\n 1.5  -2.0\n 0.0   4.0",
    "2×2 adjoint(::Matrix{Float32}) with eltype Float32:\n 3//2  -2.0f0\n 0.0   4.0",
    "Float32[1.5 -2.0; 0.0 4.0]",
    "> W\n     [,1] [,2]\n[1,]  1.5   -2\n[2,]  0.0    4",
    "     [,1]\n[1,]  1.5\n[2,]  0.0\n     [,2]\n[1,]   -2\n[2,]    4",
    "       a  b\n[1,] 1.5 -2\n[2,] 0.0  4",
    "   V1 V2\n1 1.5 -2\n2 0.0  4",
    "{{3/2, -2}, {0, 4}}",
    "[0.75 -1; 0 2] * 2",
    # LaTeX
    r"\frac32 & -2 \\ 0 & 4",
    r"\begin{bmatrix} 1.5 & -2 \\ 0 & 4 \end{bmatrix}",
    "$$\\mathbf{W}_{hh} = \\begin{pmatrix}\n\\frac{3}{2} & - 2 \\\\\n0 & 4 \\\\\n\\end{pmatrix}.$$",
    r"W^{[1]} = \left[\begin{array}{rr} 1{,}5 & -2 \\[2pt] \phantom{-}0 & 4\end{array}\right]",
    r"-\tfrac12 \begin{bmatrix} -3 & 0 \\ 4 & -8 \end{bmatrix}^\top",
    r"\[ 0.5 \cdot \begin{bmatrix} 3 & -4 \\ 0 & 0.8 \times 10^{1} \end{bmatrix} \]",
]


@pytest.mark.parametrize("text", SAME)
def test_a_matrix_is_read_as_people_paste_it(text):
    assert parse_matrix(text) == [[1.5, -2], [0, 4]]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("0,0; 0,1; 1,0", [[0, 0], [0, 1], [1, 0]]),
        ("1,2\n3,4", [[1, 2], [3, 4]]),
        ("1 200,\n3 400", [[1, 200], [3, 400]]),
        ("0 1\n1 0\n2 5", [[0, 1], [1, 0], [2, 5]]),
        ("[1 2\n 3 4]", [[1, 2, 3, 4]]),
        ("[1] [2]", [[1], [2]]),
        ("[1,]\n[2,]", [[1], [2]]),
        ("-1 2; 3 4", [[-1, 2], [3, 4]]),
        ("1e-3;2.;.5", [[0.001], [2], [0.5]]),
        ("array([1., 2.], dtype=float32)]", [[1, 2]]),
        ("b <- c(1, 2)", [[1, 2]]),
        ("[1] 0.5 1.0\n[3] 1.5", [[0.5, 1, 1.5]]),
        ("0    0.5\n1   -1.0\nName: b, dtype: float64", [[0.5], [-1]]),
        ("2-element Vector{Float64}:\n 0.5\n 1.0", [[0.5], [1]]),
        ("tensor(0.5, requires_grad=True)", [[0.5]]),
        ("[1, 2]ᵀ", [[1], [2]]),
    ],
)
def test_other_shapes_are_read(text, rows):
    assert parse_matrix(text) == rows


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "is empty"),
        ("np.array([])", "is empty"),
        ("1 2; 3", "2 numbers in row 1 but 1 in row 2"),
        ("1\t\t2\n\t3\t4", "row 2: column 1 is empty"),
        ("1,,2\n3,4,5", "row 1: column 2 is empty"),
        ("1\t#N/A\n3\t4", "row 1: “#N/A” is not a finite number"),
        ("nan nan\n1 2", "row 1: “nan” is not"),
        ("Weights\n1 2\n3 4", "row 1: “Weights” is not"),
        ("h1,h2\n1,2\nabout 3,4", "row 2: “about” is not"),
        ("50 %\t1", "“%” is not"),
        ("1\t(2)", "“(2)” is not"),
        ("(2)\t1", "“(2)” is not"),
        ("1,000.5\t2", "“1,000.5” has a mark between its thousands"),
        ("1\u202f000,5\t2", "between its thousands"),
        ("1 1/2\t2", "mixed number"),
        ("1½ 2", "“1½” is not"),
        ("1/0 2", "“1/0” divides by zero"),
        ("1e999", "“1e999” is not a finite number"),
        ("[1 - 2, 3]", "“-” is not"),
        ("2 * 3 4", "“*” is not"),
        ("[[1, np.pi]]", "“np.pi” is not"),
        ("[[1, 2, ..., 9]]", "left out"),
        ("2×9 Matrix{Int64}:\n 1  ⋯  9", "left out"),
        ("np.exp([[1, 2]])", "“np.exp”, which is not worked out"),
        ("np.eye(2)", "“np.eye”, which is not worked out"),
        ("[np.sqrt(2), 1]", "“np.sqrt”, which is not worked out"),
        ("np.array([1, 2]).reshape(2, 1)", "“.reshape”, which is not worked out"),
        ("np.array([[1, 2]]) + 1", "“+ 1”, which is not worked out"),
        ("np.array([[1, 2]]) ** 2", "“** 2”, which is not worked out"),
        ("1 - np.array([[1, 2]])", "“1 -”, which is not worked out"),
        ("1 / np.array([[1, 2]])", "“1 /”, which is not worked out"),
        ("lr * np.array([[1, 2]])", "“lr *”, which is not worked out"),
        ("W -= np.array([[1, 2]])", "“W -=”, which is not worked out"),
        ("[[1, 2]] @ [[3], [4]]", "“@”, which is not worked out"),
        ("[[1, 2], -np.array([3, 4])]", "“-”, which is not worked out"),
        ("[1 2; 3 4]^-1", "“^-1”, which is not worked out"),
        ("matrix(c(1, 2, 3, 4), nrow = 2)", "“nrow = 2”, which is not worked out"),
        ("-[1, 2], [3, 4]", "one of several lists"),
        ("np.array([0.5] * 3)", "repeats a list"),
        ("np.array([[1], [2]])[0]", "the index “[0]”"),
        ("torch.Tensor(2, 3)", "“torch.Tensor”, which is not worked out"),
        ("tf.constant([1, 2, 3, 4], shape=(2, 2))", "declares another shape"),
        ("minus 1\nminus 2", "“minus” is not"),
        ("[1, 2] / 0", "divides by zero"),
        ("1e200 * [1e200]", "too large"),
        ("np.array([1.5], dtype=int)", "dtype would cut"),
        ("W.T = [[1, 2], [3, 4]]", "a transpose"),
        ("W = [[1, 2]]\nb = [3, 4]", "second matrix"),
        ("[array([[1, 2]]), array([3, 4])]", "several arrays"),
        ("[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]", "more than two dimensions"),
        ("[[1, 2], 3, 4]", "“3, 4” outside the brackets"),
        ("[[1, 2], # one [3, 4]]", "“# one”"),
        (r"\begin{bmatrix} 1 & \\ 3 & 4 \end{bmatrix}", "row 1: column 2 is empty"),
        (r"\begin{bmatrix} \sqrt{2} & 1 \end{bmatrix}", r"“\sqrt”, which is not worked out"),
        (r"\begin{bmatrix} 2\frac{1}{2} \end{bmatrix}", r"“2\frac”"),
        (r"\begin{bmatrix} 1 & \cdots & 9 \end{bmatrix}", "left out"),
    ],
)
def test_what_is_not_understood_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=re.escape(cause)):
        parse_matrix(text)


def pasted(client, text, rows, columns):
    recipe = {"model": model(dense(rows, columns)), "numbers": ""}
    body = {"recipe": recipe, "place": "1.W.0.0.0", "text": text}
    reply = client.post("/api/customise/paste", json=body).json
    return reply.get("error") or reply["edits"][0].partition(":")[2]


@pytest.mark.parametrize(
    ("text", "shape", "outcome"),
    [
        ("0,5", (1, 1), "0.5"),
        ("0,5", (1, 2), "0 5"),
        ("0,5\n-1,2", (2, 1), "0.5;-1.2"),
        ("0,5\n-1,2", (1, 2), "0.5 -1.2"),
        ("0,5\n-1,2", (2, 2), "0 5;-1 2"),
        ("0,5\n1", (2, 1), "0.5;1"),
        ("[1 2\n 3 4]", (2, 2), "1 2;3 4"),
        ("[1 2\n 3 4]", (1, 4), "1 2 3 4"),
        ("[0,5 1]\n[2 3,5]", (2, 2), "0.5 1;2 3.5"),
        ("[[0,5],[1,5]]", (2, 1), "What you pasted is 2×2"),
        ("[0,5]", (1, 1), "What you pasted is 1×2"),
    ],
)
def test_the_targets_shape_settles_what_can_be_read_in_two_ways(client, text, shape, outcome):
    assert pasted(client, text, *shape).partition(", but")[0] == outcome


EIGHTHS = st.integers(-9999, 9999).map(lambda n: n / 8)


@given(arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=14), elements=EIGHTHS))
def test_numpys_own_printouts_are_read_back_on_one_line_too(array):
    for text in (str(array), repr(array), repr(array.astype("f4")), json.dumps(array.tolist())):
        for line_break in ("\n", " ", ""):
            np.testing.assert_allclose(parse_matrix(text.replace("\n", line_break)), array, 1e-7)


@pytest.mark.slow
@pytest.mark.parametrize("start", ["", "W = np.array([", "\\begin{bmatrix}", "x\n"])
@pytest.mark.parametrize(
    "unit", ["1 ", "[1],", "1", " ", "\n", "(", "a.", '"', "1,", "-", "# ", "\t"]
)
def test_the_longest_text_is_read_to_its_end(start, unit):
    with pytest.raises(Refusal):
        parse_matrix(start + unit * ((limits.PASTED_CHARACTERS - 20) // len(unit)) + "!")


@pytest.mark.parametrize(
    ("text", "value"),
    [("1/2", 0.5), (" −1 / 4 ", -0.25), ("¾", 0.75), ("0,5", 0.5), ("1,5/3", 0.5), ("2E-1", 0.2)],
)
def test_a_number_may_be_a_fraction(text, value):
    assert parse_number(text, "The weight") == value


@pytest.mark.parametrize("text", ["", "1/", "1/0", "1/2/3", "1 1/2", "1 ½", "1e999", "nan", "1_0"])
def test_anything_else_is_no_number(text):
    with pytest.raises(Refusal, match=r"^The weight: (“|there is no number)"):
        parse_number(text, "The weight")


@pytest.mark.parametrize("text", ["1,200\t2.5\n3\t4", '"1,200",950\n3,4', "1,200\t950\n2,500\t8"])
def test_a_comma_that_may_mark_thousands_is_asked_about(text):
    with pytest.raises(Refusal, match=r"“1,200” could be 1200 or 1\.200"):
        parse_pasted(text)
    assert parse_pasted("1,200\t0,5") == [[1.2, 0.5]]


@given(arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(-1e300, 1e300)))
def test_a_links_matrix_is_read_back_exactly(array):
    assert parse_matrix(one_line(array.tolist())) == array.tolist()


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1 2;3", "equally long"), ("1 1e999", "not a finite"), ("1 -", "not a"), (" ; ", "empty")],
)
def test_a_fault_in_a_links_matrix_is_named(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_matrix(text)
