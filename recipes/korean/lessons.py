"""What a student learns from: the labelled text, and sentences made from it for its weak spots.

Everyday verb forms and nouns without their particles are rare in any corpus. Each made sentence
keeps arcs that the teacher gave, and its lemmas are known, since it was built from them.
"""

import random
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

from lexicon import Nouns, Words, is_held_out
from sources import kiwi

from korean_parser import Sentence, Word
from korean_parser.text.lemmas import dictionary_form
from korean_parser.text.tokens import final_consonant

VERB = "V[VAX]|VCN|XS[VA]"
# How a sentence ends, as morphemes. 었 and 겠 make the past and the future, and 으시 is honorific.
COMMONEST = "습니다 습니다 어요 어요 었+습니다 었+어요 었+다".split()
ENDINGS = 2 * COMMONEST + "었+어 어 네요 었+네요 죠 겠+습니다 겠+어요 습니까 을까요".split()
ENDINGS += "잖아요 거든요 더라고요 음 으세요 으시+었+어요".split()
OF_VERBS = "는다 는다 읍시다 을게요 을래요 나요 는데요 자".split()
OF_ADJECTIVES = "다 다 은가요 은데요 구나".split()
JOINING = "어서 어서 으면 으니까 지만 었+지만 었+는데 어도".split()
MAY_STAY_WHOLE = tuple("되주두추꾸누피끼")  # Kiwi always contracts, but people also write 되었다
STOPS = [".", ".", ".", ".", "", "", "!", "?"]
# Shares: of made sentences beside labelled ones, and of the sentences that are changed in place.
FOR_VERBS, FOR_NOUNS = 0.35, 0.2
OTHER_ENDING, OTHER_NOUNS, TERSE = 0.1, 0.1, 0.15
Morphemes = tuple[tuple[str, str], ...]


@dataclass
class Verb:
    """A word of the labelled text without its endings, in its `xpos` too."""

    word: Word
    stem: Morphemes


Phrase = tuple[Word, Verb]  # its argument tells 음악을 들어요 from 짐을 들어요


def teach(labelled: list[Sentence], nouns: Nouns, task: str, rng: random.Random) -> list[Sentence]:
    """The labelled sentences, some of them changed, and the made ones."""
    author = Author(labelled, task, rng)
    for sentence in labelled:
        if rng.random() < OTHER_ENDING:
            author.end_otherwise(sentence)
        for word in sentence:
            _read_morphemes(word)
    made = [author.about_a_verb() for _ in range(int(FOR_VERBS * len(labelled)))]
    for _ in range(int(FOR_NOUNS * len(labelled))):
        made.append(author.about_a_noun(nouns))
    for sentence in labelled:
        if rng.random() < OTHER_NOUNS:
            for word in rng.sample(sentence.words, len(sentence) // 3):
                _swap_noun(word, nouns, rng)
        if rng.random() < TERSE:
            for word, following in pairwise(sentence):
                # Before another noun, it would read as the first part of a compound.
                if not re.match("NN(?!.*(XS[VA]|VCP))", following.xpos):
                    _drop_particle(word)
        if "·" in sentence.text and rng.random() < 0.3:  # as word processors type it
            for word in sentence:
                word.form, word.lemma = word.form.replace("·", "ㆍ"), word.lemma.replace("·", "ㆍ")
    return labelled + made


def _read_morphemes(word: Word) -> None:
    """Give the word Kiwi's lemma, and Kiwi's tags where the teacher has none to fit.

    The teacher knows only the treebanks' tag sequences, which lack words run together, as 볼수있다.
    """
    if word.feats == "_":
        return
    word.lemma = dictionary_form(word.lemma.split(), word.feats.split())
    tags = re.sub(r"-\w|(?<=SS)[OC]", "", word.feats).replace(" ", "+")
    has_lost_verb = re.search(VERB, tags) and not re.search(VERB, word.xpos)
    if has_lost_verb or re.search(r"^MAG\+V[VA]|ETM\+NNB|EC(\+J.*)?\+VX", tags):
        word.xpos = tags
    word.feats = "_"


def _swap_noun(word: Word, nouns: Nouns, rng: random.Random) -> None:
    is_noun = re.match(r"NN[GP](\+NN[GP])*($|\+J|\+VCP|\+S[FP])", word.xpos)
    if is_noun and word.lemma in nouns.counts and word.form.startswith(word.lemma):
        other = nouns.in_place_of(word.lemma, rng)
        word.form, word.lemma = other + word.form.removeprefix(word.lemma), other


def _drop_particle(word: Word) -> None:
    """Turn 연기가 좋다 into 연기 좋다, as people type it. The particle has settled the role."""
    noun, _, particle = word.xpos.rpartition("+")
    if particle in ("JKS", "JKO") and noun.startswith("NN") and word.form[:-1] == word.lemma:
        word.form, word.xpos = word.lemma, noun


class Author:
    """Writes sentences of two to four words, out of the phrases of the labelled text."""

    def __init__(self, labelled: list[Sentence], task: str, rng: random.Random) -> None:
        self.is_ud, self.rng = task == "ud", rng
        self.phrases: dict[str, list[Phrase]] = defaultdict(list)
        finite = Counter[str]()  # 대하다 and 위하다 hardly ever end a sentence
        for argument, word in (pair for sentence in labelled for pair in pairwise(sentence)):
            if argument.head == word.id and _is_argument(argument) and (verb := _verb(word)):
                argument = replace(argument, misc="_")
                _read_morphemes(argument)
                self.phrases[verb.word.lemma].append((argument, verb))
                finite[verb.word.lemma] += bool(re.search("E[FP]", word.feats))
        counts = {verb: len(own) for verb, own in self.phrases.items()}
        counts = {verb: n for verb, n in counts.items() if finite[verb] > n / 30}
        self.any_verbs = Words(counts)
        # Verbs in 하다 and 되다 all inflect alike, so the others get most of the lessons.
        hard = {verb: n for verb, n in counts.items() if not re.search(".[하되]다", verb)}
        self.hard_verbs = Words(hard, power=0.3)
        self.common_phrases = [
            phrase for verb in self.any_verbs.words for phrase in self.phrases[verb]
        ]

    def about_a_verb(self) -> Sentence:
        rng = self.rng
        verbs = self.hard_verbs if rng.random() < 0.85 else self.any_verbs
        phrases = [
            rng.choice(self.phrases[verbs.draw(rng)]) for _ in range(rng.choice([1, 1, 1, 2]))
        ]
        return self._sentence(phrases)

    def about_a_noun(self, nouns: Nouns) -> Sentence:
        """With no particle, with its own, or with one that such nouns seem to end in."""
        sentence = self._sentence([self.rng.choice(self.common_phrases)])
        noun, way = sentence[0], self.rng.choice(["bare", "bare", "as it is", "도", "은"])
        if self.rng.random() < 0.7:
            _swap_noun(noun, nouns, self.rng)
        if way != "as it is":
            _drop_particle(noun)
        if way in ("도", "은") and noun.form == noun.lemma:
            noun.form += "는" if way == "은" and not final_consonant(noun.form[-1]) else way
            noun.xpos += "+JX"
        return sentence

    def end_otherwise(self, sentence: Sentence) -> None:
        """Auxiliaries too get their other forms this way, as 맙시다 and 않았어요."""
        last = [word for word in sentence if word.upos != "PUNCT"][-1:]
        verb = last and "EF" in last[0].feats and _verb(last[0])
        if verb and not is_held_out(verb.word.lemma):
            word = sentence.words[verb.word.id - 1] = self._conjugated(verb, is_final=True)
            if not self.is_ud:
                word.form, word.xpos = word.form + ".", word.xpos + "+SF"

    def _sentence(self, phrases: list[Phrase]) -> Sentence:
        words, last = [], 2 * len(phrases)
        for argument, verb in phrases:
            place = len(words) + 2
            word = self._conjugated(verb, is_final=place == last)
            words.append(replace(argument, id=place - 1, head=place))
            label = ("root" if place == last else "advcl") if self.is_ud else "VP"
            words.append(replace(word, id=place, head=0 if place == last else last, label=label))
        if (stop := self.rng.choice(STOPS)) and self.is_ud:
            words.append(Word(last + 1, stop, 0, 0, last, "punct", "PUNCT", "SF", lemma=stop))
        elif stop:
            words[-1].form += stop
            words[-1].xpos += "+SF"
        return Sentence.from_words(words)

    def _conjugated(self, verb: Verb, is_final: bool) -> Word:
        is_verb = verb.stem[-1][1].startswith(("VV", "VX", "XSV"))
        endings = ENDINGS + (OF_VERBS if is_verb else OF_ADJECTIVES) if is_final else JOINING
        *middle, last = self.rng.choice(endings).split("+")
        ending = [(form, "EP") for form in middle] + [(last, "EF" if is_final else "EC")]
        xpos = "+".join([verb.word.xpos, *(tag for _, tag in ending)])
        form, stem = kiwi().join([*verb.stem, *ending]), verb.word.lemma[:-1]
        if ending[0][0][0] in "어었" and stem.endswith(MAY_STAY_WHOLE) and self.rng.random() < 0.4:
            form = stem + "".join(morpheme for morpheme, _ in ending)
        return replace(verb.word, form=form, xpos=xpos)


def _is_argument(word: Word) -> bool:
    """A plain noun with one particle, for Kiwi and for the teacher."""
    is_plain = re.fullmatch(r"(NN[GP] )+J(K[SOB]|X)", word.feats)
    return bool(is_plain and word.form.isalpha() and "+J" in word.xpos)


def _verb(word: Word) -> Verb | None:
    """None unless Kiwi and the teacher both see just a stem and endings."""
    tags = re.fullmatch(r"((?:V[VAX]|(?:NNG|XR) XS[VA])(?:-\w)?)( EP)* E(F|C|TM)( SF)?", word.feats)
    xpos = re.match(r"(V[VAX]|(NNG|XR)\+XS[VA])(?=\+E)", word.xpos)
    if not (tags and xpos):
        return None
    stem = tuple(zip(word.lemma.split(), tags[1].split(), strict=False))
    lemma = "".join(form for form, _ in stem) + "다"
    return Verb(replace(word, lemma=lemma, xpos=xpos[0], feats="_", misc="_"), stem)
