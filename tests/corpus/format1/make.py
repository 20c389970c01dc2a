"""Makes model.tar.xz and expected.json. Run it with neolex 0.1.0 (commit ab9e74f) on the path, and no later one."""

import json
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
OPENINGS = ["honestly", "I think", "my sister says", "everyone agrees that", "no joke,", "somehow"]
SUBJECTS = ["the new bakery", "that goalkeeper", "our old bus", "this little cat", "the last episode"]
ENDINGS = ["is so glorpy tbh", "was kinda zorbish today", "is good", "will be back tmrw", "looks fine to me"]


def posts():
    texts = [f"{a} {b} {c}" for a in OPENINGS for b in SUBJECTS for c in ENDINGS]
    texts += ["Ask @jane_roe or call 202-555-0188, it is so glorpy", "See https://example.org/a?key=hunter2 for more"]
    texts += [f"Filler number {number} says Hello." for number in range(1000)]  # so that not all are kept as examples
    return [
        {"text": text, "created": f"2023-{1 + n % 12:02}-{1 + n % 28:02}", "community": ["bakers", "cats"][n % 2]}
        for n, text in enumerate(texts)
    ]


def main():
    from neolex.lexicon.annotations import Annotations
    from neolex.lexicon.audits import Audits
    from neolex.web.splitting import Splitting

    import neolex

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "model")
        model = neolex.build(posts(), folder, builtin=False, dimensions=8, canonical_words=500, workers=1)
        pairs = [("blick", "look"), ("c u l8r", "see you later"), ("that is blick", "that is look")]
        model = model.tune(pairs, folder)
        audits, annotations, splitting = Audits(model.lexicon), Annotations(model.lexicon), Splitting(model)
        audits.judge_entry(audits.next_entry().word, True, reviewer="ada")
        audits.mark_post(audits.next_post(), [], "ada")
        annotations.add(annotations.next("ada"), ["something"], "ada")
        task = splitting.batches[0][0]
        splitting.save(task.cluster, [task.words[:1], task.words[1:]], "ada")
        model.reviews.define("glorpy", "gloopy", "respelling", reviewer="ada")
        model.reviews.reject("zorbish", reviewer="ada")
        expected = {
            "counts": {entry.word: entry.count for entry in model.words(all=True)},
            "examples": model.explain("tmrw").examples,
            "trend": model.explain("tmrw").trend.summary,
            "next_post": audits.next_post(),
            "audits": [estimate.summary for estimate in audits.results()],
            "split": task.cluster,
        }
        (HERE / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
        with tarfile.open(HERE / "model.tar.xz", "w:xz") as archive:
            archive.add(folder, "model")


if __name__ == "__main__":
    main()
