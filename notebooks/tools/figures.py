"""Draw the networks in notebooks/figures. Run it after changing one, and then build the notebooks."""

import io
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch
from PIL import Image

from parsing_core.plots import STYLE

BLUE, ORANGE, GREEN, GREY, RED, INK = "#d6e4f5", "#fbe3c8", "#d5ecdc", "#eee", "#d1342b", "#333"


class Sheet:
    """Boxes and arrows on a grid, with y upwards."""

    def __init__(self, width, height):
        self.figure = Figure((0.62 * width, 0.62 * height), layout="none")
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
        self.axes.axis("off")

    def text(self, x, y, words, size=10, colour=INK, align="center"):
        self.axes.text(x, y, words, size=size, color=colour, ha=align, va="center", zorder=4)

    def box(self, x, y, words, fill=BLUE, width=1.5, height=0.6, size=10, edge="#777"):
        corner, style = (x - width / 2, y - height / 2), "round,pad=0,rounding_size=0.12"
        self.axes.add_patch(
            FancyBboxPatch(corner, width, height, style, fc=fill, ec=edge, zorder=3)
        )
        self.text(x, y, words, size)

    def operator(self, x, y, sign):
        self.axes.add_patch(matplotlib.patches.Circle((x, y), 0.25, fc="white", ec=INK, zorder=3))
        self.text(x, y, sign, 12)

    def line(self, *points, colour=INK):
        self.axes.plot(*zip(*points, strict=True), color=colour, lw=1.1)

    def arrow(self, *points, colour=INK, weight=1.1):
        self.line(*points[:-1], colour=colour)
        style = {"arrowstyle": "-|>", "color": colour, "lw": weight, "shrinkA": 0, "shrinkB": 0}
        self.axes.annotate("", points[-1], points[-2], arrowprops=style)

    def save(self, name):
        self.figure.savefig(png := io.BytesIO(), format="png", dpi=100)
        small = Image.open(png).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE)
        small.save(Path(__file__).parents[1] / "figures" / f"{name}.png", optimize=True)


def gru_cell():
    sheet = Sheet(13, 6.2)
    sheet.text(0.6, 5.3, "$h_{t-1}$", 13)
    sheet.text(12.4, 5.3, "$h_t$", 13)
    sheet.text(0.6, 0.5, "$x_t$", 13)
    sheet.arrow((1.1, 5.3), (6.75, 5.3))
    sheet.arrow((7.25, 5.3), (10.25, 5.3))
    sheet.arrow((10.75, 5.3), (12, 5.3))
    sheet.text(8.75, 5.65, "what is kept")
    sheet.text(10.5, 5.85, "Eq. 3")
    sheet.line((1.6, 5.3), (1.6, 1.1), (6.6, 1.1))
    sheet.line((1, 0.5), (10.9, 0.5))
    for x, name in (
        (3.2, "reset gate $r$\n$\\sigma$, Eq. 6"),
        (7, "update gate $u$\n$\\sigma$, Eq. 4"),
    ):
        sheet.box(x, 2.1, name, ORANGE, 2.2, 1)
        sheet.arrow((x - 0.4, 1.1), (x - 0.4, 1.6))
        sheet.arrow((x + 0.4, 0.5), (x + 0.4, 1.6))
    sheet.box(10.5, 2.1, "candidate $\\tilde h$\ntanh, Eq. 5", GREEN, 2.2, 1)
    sheet.arrow((10.9, 0.5), (10.9, 1.6))
    sheet.arrow((3.2, 2.6), (3.2, 2.85))
    sheet.arrow((3.2, 5.3), (3.2, 3.35))
    sheet.arrow((3.45, 3.1), (8.75, 3.1), (8.75, 2.1), (9.4, 2.1))
    sheet.text(5.1, 3.4, "$r \\otimes h_{t-1}$", 11)
    sheet.arrow((7, 2.6), (7, 4.1), colour="#b5651d")
    sheet.box(7, 4.35, "$1 - u$", "white", 1, 0.5)
    sheet.arrow((7, 4.6), (7, 5.05), colour="#b5651d")
    sheet.arrow((7, 3.7), (10.25, 3.7), colour="#b5651d")
    sheet.text(8.75, 3.95, "$u$", 11)
    sheet.arrow((10.5, 2.6), (10.5, 3.45))
    sheet.arrow((10.5, 3.95), (10.5, 5.05))
    sheet.text(10.65, 4.5, "what is new", align="left")
    for x, y, sign in ((3.2, 3.1, "×"), (7, 5.3, "×"), (10.5, 3.7, "×"), (10.5, 5.3, "+")):
        sheet.operator(x, y, sign)
    sheet.save("gru-cell")


def bigru():
    sheet = Sheet(14, 7.4)
    words = ["Ki (the)", "khynnah (children)", "ki (they)", "leit (go)"]
    pos, tags = ["PR_PRP_M", "N_NN", "PR_PRP", "V_VM"], ["B-NP", "I-NP", "O", "B-VP"]
    rows = {0.3: "word (not read)", 0.9: "POS tag", 1.9: "embedding", 3: "forward GRU"}
    rows |= {4: "backward GRU", 5: "joined", 6: "dense, softmax", 7: "label"}
    for y, name in rows.items():
        sheet.text(0.1, y, name, colour="#666", align="left")
    for t, x in enumerate((4, 6.8, 9.6, 12.4)):
        sheet.text(x, 0.3, words[t], colour="#888")
        sheet.text(x, 0.9, pos[t])
        sheet.box(x, 1.9, f"$x_{t + 1}$", GREY, 1.9)
        sheet.box(x - 0.5, 3, f"$\\overrightarrow{{h}}_{t + 1}$", BLUE, 0.9, 0.7)
        sheet.box(x + 0.5, 4, f"$\\overleftarrow{{h}}_{t + 1}$", ORANGE, 0.9, 0.7)
        sheet.box(x - 0.475, 5, "", BLUE, 0.95, 0.4)
        sheet.box(x + 0.475, 5, "", ORANGE, 0.95, 0.4)
        sheet.box(x, 6, f"$y_{t + 1}$", GREEN, 1.9)
        sheet.text(x, 7, f"{pos[t]}.{tags[t]}")
        upwards = [(0, 1.15, 1.6), (-0.5, 2.2, 2.65), (0.5, 2.2, 3.65), (-0.5, 3.35, 4.8)]
        for shift, bottom, top in [*upwards, (0.5, 4.35, 4.8), (0, 5.2, 5.7), (0, 6.3, 6.75)]:
            sheet.arrow((x + shift, bottom), (x + shift, top))
        if t < 3:
            sheet.arrow((x - 0.05, 3), (x + 1.85, 3), colour="#2563a8", weight=2)
            sheet.arrow((x + 2.85, 4), (x + 0.95, 4), colour="#d9822b", weight=2)
    sheet.save("bigru")


def word_vector():
    sheet = Sheet(14, 7.6)
    sheet.text(7, 0.35, "학교에서  (hak gyo e seo, 'at the school')", 12)
    sheet.line((7, 0.65), (7, 0.9))
    sheet.line((1.2, 0.9), (13, 0.9))
    tables = [
        (1.2, "학교에서", "0", "whole word"),
        (7.6, "학", "1", "first"),
        (9.4, "학교", "2", "first two"),
    ]
    tables += [(11.2, "에서", "{l-1}", "last two"), (13, "서", "l", "last")]
    for x, piece, index, name in tables:
        sheet.line((x, 0.9), (x, 1.15))
        sheet.text(x, 1.45, piece, 12)
        sheet.arrow((x, 1.75), (x, 2.15))
        sheet.box(x, 2.6, f"$W_{index}$\n{name}", GREY if index == "0" else ORANGE, 1.65, 0.9)
        sheet.arrow((x, 3.05), (x, 5.25))
    for place, syllable in enumerate("학교에서"):
        x = 3 + place
        sheet.line((x, 0.9), (x, 1.15))
        sheet.text(x, 1.45, syllable, 12)
        sheet.arrow((x, 1.75), (x, 2.15))
        sheet.box(x, 2.4, "$W_s$", BLUE, 0.8, 0.5)
        sheet.box(x, 3.6, "filters", BLUE, 0.9, 0.5, 9)
        for neighbour in range(max(place - 1, 0), min(place + 2, 4)):
            sheet.line((3 + neighbour, 2.65), (x, 3.35))
        sheet.arrow((x, 3.85), (x, 4.3))
    sheet.box(4.5, 4.55, "each filter's maximum", BLUE, 3.9, 0.5)
    sheet.arrow((4.5, 4.8), (4.5, 5.25))
    sheet.box(7.1, 5.5, "the six parts, joined end to end", "white", 13.4, 0.5)
    sheet.arrow((7, 5.75), (7, 6.15))
    sheet.box(7, 6.4, "$W_I$, a dense layer", GREEN, 3, 0.5)
    sheet.arrow((7, 6.65), (7, 7.05))
    sheet.text(7, 7.3, "$w'$, the word's vector", 11)
    sheet.save("word-vector")


def stack_pointer():
    sheet = Sheet(15.5, 9.2)
    words = ["ROOT", "고양이가\ncat-SUBJ", "작은\nsmall", "생선을\nfish-OBJ", "먹었다\nate", ".\n"]
    for i, word in enumerate(words):
        x = 0.9 + 1.5 * i
        sheet.text(x, 0.6, word)
        sheet.box(x, 3.6, f"$e_{i}$", BLUE, 0.9, size=12)
        if i:
            sheet.arrow((x, 1.05), (x, 1.4))
            sheet.box(x, 1.65, "Eq. 7", GREY, 1.1, 0.5, 9)
            sheet.arrow((x, 1.9), (x, 2.3))
            sheet.arrow((x, 2.9), (x, 3.3))
        if i in (1, 5):
            sheet.box(
                x, 6.55 if i == 1 else 6.1, "", RED if i == 1 else GREY, 0.7, 1.1 if i == 1 else 0.2
            )
        else:
            sheet.text(x, 6.2, "masked", 9, "#888")
        sheet.arrow((x, 3.9), (x, 4.6))
        sheet.arrow((x, 5.4), (x, 5.9))
    sheet.box(5.4, 2.6, "encoder: a BiLSTM over the words (Eq. 3)", BLUE, 7.1)
    sheet.box(4.65, 5, "pointer: attention from $d_6$ over every $e_i$ (Eq. 6)", GREEN, 8.6, 0.8)
    sheet.text(5.6, 6.9, "the probability of each position", colour="#666")
    sheet.arrow((2.4, 7.1), (2.4, 7.9), (15.1, 7.9), (15.1, 1.95), (13.55, 1.95), colour=RED)
    sheet.text(
        8.5,
        8.2,
        "push 고양이가 (cat) as a child of 먹었다 (ate), and go on to step 7 (Eq. 5)",
        colour=RED,
    )
    sheet.text(
        0.2,
        8.85,
        "Step 6 of 10. The parser has finished fish and small, and is back at ate.",
        11,
        align="left",
    )
    sheet.box(12.4, 1.4, "먹었다 ate (top)", "white", 2.3, 0.5)
    sheet.box(12.4, 0.9, "ROOT", "white", 2.3, 0.5)
    sheet.box(12.4, 1.95, "next: cat", "white", 2.3, 0.5, edge=RED)
    sheet.text(12.4, 0.35, "the stack", colour="#666")
    sheet.arrow((12.4, 2.2), (12.4, 2.85))
    sheet.box(
        12.4,
        3.45,
        "$e_4$ + $e_0$ + $e_3$\ntop + grandparent + sibling\nate + ROOT + fish",
        BLUE,
        4,
        1.2,
        9.5,
    )
    sheet.arrow((8.95, 3.6), (10.4, 3.6))
    sheet.text(9.65, 3.85, "look up", 9, "#666")
    sheet.arrow((12.4, 4.05), (12.4, 4.6))
    sheet.box(12.4, 5, "decoder: an LSTM\nover the steps (Eq. 4)", ORANGE, 3.2, 0.85)
    sheet.arrow((10.8, 5), (8.95, 5))
    sheet.text(9.9, 5.3, "$d_6$", 12)
    sheet.arrow((13.2, 6.2), (13.2, 5.43))
    sheet.text(13.2, 6.5, "from step 5", 9)
    sheet.arrow((11.6, 5.43), (11.6, 6.2))
    sheet.text(11.6, 6.5, "to step 7", 9)
    sheet.save("stack-pointer")


if __name__ == "__main__":
    with matplotlib.rc_context(
        {**STYLE, "text.parse_math": True, "mathtext.fontset": "dejavuserif"}
    ):
        for draw in (gru_cell, bigru, word_vector, stack_pointer):
            draw()
