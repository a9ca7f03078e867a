"""Take the particles off a noun, so that 방이, 방은 and 방에서는 all count as 방.

This serves where no lemma does: a model that predicts none, or a verb made a noun, as 먹기가.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from korean_parser.text.hangul import final_consonant

# By Sejong tag, longest first, so that 으로 is tried before 로.
_PARTICLES = {
    "JKS": "께서 에서 이 가",
    "JKC": "이 가",
    "JKO": "을 를",
    "JKG": "의",
    "JKV": "이여 여 아 야",
    "JKQ": "이라고 라고 고",
    "JKB": "으로부터 에게서 한테서 으로서 으로써 로부터 에서 에게 한테 으로 로서 로써 보다 처럼 "
    "만큼 같이 이랑 하고 에 께 로 와 과 랑 서",
    "JC": "이라든가 라든가 이나 이랑 이며 하고 와 과 나 랑 며",
    "JX": "이야말로 야말로 이라도 이나마 이든지 까지 부터 마저 조차 마다 밖에 대로 라도 든지 "
    "이나 이란 이야 은 는 도 만 뿐 나 란 야 요",
}
_COPULA = re.compile(
    r"(?<=.)(?:입니|이었|이에|이라|이다|이고|이며|이지|이네|이어|이죠|였|예요|인데).*|(?<=.)[인임다]$"
)
_AFTER_CONSONANT = ("이", "은", "을", "과", "으", "아")
_AFTER_VOWEL = ("가", "는", "를", "와", "나", "랑", "며", "라", "란", "야")
_CONTRACTED = {
    "내가": "나", "난": "나", "날": "나", "제가": "저", "전": "저", "절": "저", "네가": "너",
    "니가": "너", "넌": "너", "널": "너", "누가": "누구", "누굴": "누구", "우린": "우리",
    "우릴": "우리", "뭘": "뭐", "게": "것", "건": "것", "걸": "것", "이게": "이것", "이건": "이것",
    "이걸": "이것", "그게": "그것", "그건": "그것", "그걸": "그것", "저게": "저것", "저건": "저것",
    "저걸": "저것", "여긴": "여기", "거긴": "거기", "땐": "때",
}  # fmt: skip


def without_particles(word: str, tags: Sequence[str]) -> str:
    """`word` is in NFC, and `tags` are its morphemes' tags. They tell 고양이 from 방이."""
    if "VCP" in tags and "ETN" not in tags:
        return _COPULA.sub("", word)
    particle_tags = list(takewhile(lambda tag: tag.startswith("J"), reversed(tags)))
    if particle_tags and word in _CONTRACTED:
        return _CONTRACTED[word]
    for tag in particle_tags:
        word = _without(word, _PARTICLES.get(tag, "").split())
    return word


def _without(word: str, particles: list[str]) -> str:
    for particle in particles:
        stem = word.removesuffix(particle)
        if stem and stem != word and _fits(stem, particle):
            return stem
    if "는" in particles and word.endswith(("엔", "선", "론", "겐", "텐")):  # 에+는, 에서+는, ...
        return word[:-1] + chr(ord(word[-1]) - 4)
    return word


def _fits(stem: str, particle: str) -> bool:
    """Many particles have one form after a consonant and another after a vowel."""
    consonant = final_consonant(stem[-1])
    if consonant < 0:
        return True
    return not particle.startswith(_AFTER_VOWEL if consonant else _AFTER_CONSONANT)
