"""The text that a reader sees in a Word file, with its tracked changes accepted."""

import re
from collections.abc import Iterator
from typing import Any

from parsing_core import InputError, PathLike
from parsing_core.files.office import check_size, opened

MAX_TEXT_BYTES = 200_000_000  # without pictures; a Word file is read whole, unlike a sheet
_ON = "not(@w:val='0' or @w:val='false' or @w:val='off')"
_UNSEEN = f"""
    //w:del[*] | //w:moveFrom[*] | //w:tr[w:trPr/w:del] | //w:r[w:rPr/w:vanish[{_ON}]]
    | //w:sdt[w:sdtPr/w:showingPlcHdr[{_ON}]] | //w:rt | //w:tabs | //*[local-name()='Fallback']
"""  # deleted text; hidden text; a form's prompts, ruby, tab stops and a text box's second copy
_STYLE_NAMES = ".//w:p[.//w:t]/w:pPr/w:pStyle/@w:val | .//w:r[w:t]/w:rPr/w:rStyle/@w:val"
_PART = re.compile(r"word/(document|footnote|endnote|style)s?\d*\.xml")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def word_text(path: PathLike) -> str:
    """The body with its tables and text boxes, and then the notes that it refers to."""
    from lxml import etree

    with opened(path) as archive:
        parts = [part for part in archive.infolist() if "media/" not in part.filename]
        check_size(path, parts, MAX_TEXT_BYTES)
        trees = {
            name[1]: _without_unseen(etree.fromstring(archive.read(part)))
            for part in parts
            if (name := _PART.fullmatch(part.filename))
        }
        shown = [body := trees["document"]]
        for kind in ("footnote", "endnote"):
            cited = {_id(mark) for mark in body.iter(f"{{*}}{kind}Reference")}
            shown += [note for note in trees.get(kind, ()) if _id(note) in cited]
        if _find(body, "//w:altChunk"):
            raise InputError(f"{path} embeds another document; open it in Word, and save it again")
        used = {name for part in shown for name in _find(part, _STYLE_NAMES)}
        if "style" in trees and (hiding := used & _hiding_styles(trees["style"])):
            remedy = "delete that text, or make the style visible"
            raise InputError(f"{path} has text that the style {min(hiding)!r} hides; {remedy}")
        return "".join(piece for part in shown for piece in _pieces(part))


def _id(node: Any) -> str:
    return node.xpath("string(@*[local-name()='id'])")


def _find(node: Any, xpath: str, **variables: str) -> Any:
    return node.xpath(xpath, namespaces={"w": node.nsmap[node.prefix]}, **variables)


def _hiding_styles(styles: Any) -> set[str]:
    """Those that hide their text, or are based on one that does."""
    hiding = _find(styles, f"w:style[w:rPr/w:vanish[{_ON}]]/@w:styleId")
    for name in hiding:  # grows by their heirs
        heirs = "w:style[w:basedOn/@w:val = $name and not(w:rPr/w:vanish)]/@w:styleId"
        hiding += [heir for heir in _find(styles, heirs, name=name) if heir not in hiding]
    return set(hiding)


def _without_unseen(root: Any) -> Any:
    for node in _find(root, _UNSEEN):
        node.getparent().remove(node)
    return root


def _pieces(part: Any) -> Iterator[str]:
    for paragraph in part.iter("{*}p"):
        for node in paragraph.iterfind(".//{*}r/*"):
            if next(node.iterancestors("{*}p")) is paragraph:  # and not a text box inside it
                name = node.tag.rpartition("}")[2]
                yield (node.text or "") if name == "t" else _CHARACTERS.get(name, "")
        if paragraph.find("{*}pPr/{*}rPr/{*}del") is None:  # or its end was deleted
            yield "\n\n"
