"""The text that a reader sees in a Word file, with its tracked changes accepted."""

import re
from collections.abc import Iterator
from typing import Any

from parsing_core.files.office import check_size, opened
from parsing_core.files.text import PathLike

MAX_TEXT_BYTES = 200_000_000  # without pictures; a Word file is read whole, unlike a sheet
_UNSEEN = """
    //w:del[*] | //w:moveFrom[*] | //w:tr[w:trPr/w:del]
    | //w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]
    | //w:sdt[w:sdtPr/w:showingPlcHdr] | //w:rt | //w:tabs | //*[local-name()='Fallback']
"""  # deleted text; hidden text; a form's prompts, ruby, tab stops and a text box's second copy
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
            if (name := re.fullmatch(r"word/(document|footnote|endnote)\w*\.xml", part.filename))
        }
        shown = [body := trees["document"]]
        for kind in ("footnote", "endnote"):
            cited = {_id(mark) for mark in body.iter(f"{{*}}{kind}Reference")}
            shown += [note for note in trees.get(kind, ()) if _id(note) in cited]
        return "".join(piece for part in shown for piece in _pieces(part))


def _id(node: Any) -> str:
    return node.xpath("string(@*[local-name()='id'])")


def _without_unseen(root: Any) -> Any:
    for node in root.xpath(_UNSEEN, namespaces={"w": root.nsmap[root.prefix]}):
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
