"""One class with all that a real one has: a prompt, drafts, a group, readings and last year."""

from texts import prose

PROMPT = prose(120, "prompt")
EXCERPTS = [prose(45, f"excerpt {n}") for n in range(3)]
ARTICLE = "\n\n".join(f"{prose(250, f'article {n}')} {EXCERPTS[n]}" for n in range(3))
READINGS = {"article.txt": ARTICLE, "article-2nd-edition.txt": f"{ARTICLE}\n\n{prose(60, 'new')}"}
BETWEEN_TWO, OLD, POPULAR, TEAM = (prose(90, n) for n in ("two", "old", "popular", "team"))
FORMULA = "In conclusion, there are many different reasons why this question still matters to us."


def essay(seed, *borrowed):
    own = [prose(140, f"{seed} {n}") for n in range(len(borrowed) + 1)]
    return "\n\n".join([PROMPT, own[0], *map("\n\n".join, zip(borrowed, own[1:], strict=True))])


def moodle(name, number, file="essay.txt"):
    return f"{name}_{number}_assignsubmission_file/{file}"


CLASS = {
    moodle("Ana Li", 1): essay("ana", BETWEEN_TWO, FORMULA),
    moodle("Ana Li", 1, "draft.txt"): essay("ana", BETWEEN_TWO),
    moodle("Ben Roy", 2): essay("ben", BETWEEN_TWO, EXCERPTS[0]),
    moodle("Cy Day", 3): essay("cy", f'It says: "{EXCERPTS[0]}"', FORMULA),
    moodle("Di Fox", 4): essay("di", OLD, FORMULA),
    moodle("Team North", 5): essay("north", TEAM),
    moodle("Team North", 5, "appendix.txt"): essay("appendix", TEAM, FORMULA),
    moodle("Ana Li", 6): essay("namesake", EXCERPTS[0], EXCERPTS[2]),
    **{moodle(f"Eli {n}", 10 + n): essay(f"eli {n}", POPULAR) for n in range(4)},
}
LAST_YEAR = {
    moodle("Gus Orr", 50): essay("gus", OLD),
    **{moodle(f"Hal {n}", 60 + n): essay(f"hal {n}", f'"{EXCERPTS[0]}"') for n in range(3)},
}
# The words from readings, from others and of common wording.
EXPECTED = {
    moodle("Ana Li", 1): (0, 90, 0),
    moodle("Ana Li", 1, "draft.txt"): (0, 90, 0),
    moodle("Ben Roy", 2): (45, 90, 0),
    moodle("Cy Day", 3): (45, 0, 0),
    moodle("Di Fox", 4): (0, 90, 0),
    moodle("Team North", 5): (0, 0, 0),
    moodle("Team North", 5, "appendix.txt"): (0, 0, 0),
    moodle("Ana Li", 6): (90, 0, 0),
    **{moodle(f"Eli {n}", 10 + n): (0, 0, 90) for n in range(4)},
}


def figures(report):
    shares = "similarity", "quoted", "identical", "from_readings", "common"
    return report.words, *(round(getattr(report, name) * report.words) for name in shares)
