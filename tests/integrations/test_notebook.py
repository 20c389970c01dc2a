import shutil
from xml.etree.ElementTree import fromstring

import neolex


def parsed(thing):
    """Strictly, so that any text left unescaped fails or shows up as an element."""
    root = fromstring(thing._repr_html_())
    assert not list(root.iter("script")) and not any("onclick" in element.attrib for element in root.iter())
    return root


def text(element):
    return "".join(element.itertext())


def test_entries_show_text_as_text(demo_path, tmp_path):
    model = neolex.load(shutil.copytree(demo_path, tmp_path / "model"))
    model.reviews.define("a<script>", '</td>" onclick="x', "novel")
    entries = model.words(sort="word")
    (entry,) = (entry for entry in entries if entry.reviewed)
    assert '</td>" onclick="x' in text(parsed(entry)) and "a<script>" in text(parsed(entries))
    assert len(list(parsed(entries[:3]).iter("tr"))) == 4 and f"of {len(entries)}" in text(parsed(entries))


def test_an_entry_marks_its_word_in_examples(demo):
    entry = demo.words()[0]
    assert {text(mark).lower() for mark in parsed(entry).iter("mark")} == {entry.word}


def test_a_result_marks_edits_after_an_emoji_and_masks_slurs(demo):
    root = parsed(demo.normalize("🔥 <script> see you tmrw & faggot"))
    assert (text(root.find(".//del")), text(root.find(".//mark"))) == ("tmrw", "tomorrow")
    assert text(root) == "🔥 <script> see you tmrw tomorrow & f*****"


def test_clusters(demo):
    clusters = demo.cluster([entry.word for entry in demo.words(limit=12)], k=3)
    assert [text(row[1]) for row in parsed(clusters).find(".//tbody")] == [cluster.label for cluster in clusters]
